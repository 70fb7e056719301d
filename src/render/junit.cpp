#include "benched/render/junit.h"

#include <pugixml.hpp>
#include <sstream>

#include "benched/analysis/row_text.h"
#include "benched/base/unicode.h"
#include "benched/base/units.h"
#include "benched/render/escaping.h"

namespace benched {
namespace {

void set(pugi::xml_node node, const char* name, const std::string& value) {
  node.append_attribute(name) = xml_characters(value).c_str();
}

/// Some readers show the attribute, and GitLab only the text.
void set_message(pugi::xml_node node, const std::string& message) {
  set(node, "message", message);
  node.text() = node.attribute("message").value();
}

pugi::xml_node add_case(pugi::xml_node suite, const std::string& group, const std::string& name) {
  pugi::xml_node node = suite.append_child("testcase");
  set(node, "classname", group);
  set(node, "name", name);
  return node;
}

std::string describe(const Row& row) {
  Strings parts{verdict_word(row), change_text(row), interval_text(row), remark_on(row),
                label_text(row)};
  if (row.base && row.head) {
    parts.push_back(format_quantity(*row.base, row.unit) + " to " +
                    format_quantity(*row.head, row.unit));
  }
  return join_known(parts, ", ");
}

}  // namespace

std::string render_junit(const Comparison& comparison) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  const pugi::xml_node suite = suites.append_child("testsuite");
  std::size_t failed = 0;
  std::size_t skipped = 0;
  for (const Row& row : comparison.rows) {
    pugi::xml_node node =
        add_case(suite, row.id.substr(0, row.id.find("::")),
                 fmt::format("{} ({})", row.id,
                             row.base_id.empty() ? join_known({row.metric, row.section}, ", ")
                                                 : row.metric));
    const bool has_answer = row.verdict == Verdict::regressed || row.verdict == Verdict::improved ||
                            row.verdict == Verdict::unchanged || row.verdict == Verdict::placement;
    if (row.gate_failed || !has_answer) {
      ++(row.gate_failed ? failed : skipped);
      set_message(node.append_child(row.gate_failed ? "failure" : "skipped"), describe(row));
    } else {
      node.append_child("system-out").text() = printable(describe(row)).c_str();
    }
  }
  std::size_t errors = 0;
  for (const Error& failure : comparison.gate.failures) {
    if (failure.kind() == ErrorKind::gate) continue;
    set_message(
        add_case(suite, "benched", fmt::format("problem {}", ++errors)).append_child("error"),
        failure.what());
  }
  // Most readers show only test cases.
  const Strings& warnings = comparison.gate.warnings;
  for (std::size_t i = 0; i < warnings.size(); ++i, ++skipped)
    set_message(
        add_case(suite, "benched", fmt::format("warning {}", i + 1)).append_child("skipped"),
        warnings[i]);
  for (const pugi::xml_node& node : {suites, suite}) {
    set(node, "name", "benched");
    set(node, "tests", std::to_string(comparison.rows.size() + errors + warnings.size()));
    set(node, "failures", std::to_string(failed));
    set(node, "errors", std::to_string(errors));
    set(node, "skipped", std::to_string(skipped));
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace benched
