#include <pugixml.hpp>

#include "support/project.h"

namespace benched::test {

TEST_CASE("Markdown leads with the verdict and keeps text as text") {
  Project project;
  const std::string name = "<img>|[x](y)*@me`";
  project.record({name + " time 100", "same"});
  project.record({name + " time 200", "same"});
  project.write("summary.md", "earlier step\n");
  project.variables["GITHUB_STEP_SUMMARY"] = project.path("summary.md");
  CHECK_THAT(
      project.benched("compare --fail-if 5% --format markdown --output out/comment.md", 1).out,
      has("Verdict") && !has("**"));
  const std::string text = project.read("out/comment.md");
  CHECK(text.starts_with("**Gate failed: 2 benchmarks judged against 5%, 1 failed**"));
  CHECK_THAT(text, has(R"(&#60;img&#62;&#124;\[x\](y)\*&#64;&#8203;me\`)"));
  CHECK(text.find("+100.0%") < text.find("| same/"));
  CHECK_THAT(text, has("| same/"));
  CHECK(project.read("summary.md") == "earlier step\n\n" + text);
}

TEST_CASE("Markdown fits a GitHub comment", "[slow]") {
  Project project;
  for (const int time : {100, 200}) {
    Strings lines{"same"};
    for (int i = 0; i < 900; ++i)
      lines.push_back(fmt::format("BM_with_a_long_name/{} time {}", i, time));
    project.record(lines, "--isolation executable --no-recheck");
  }
  const std::string text = project.benched("compare --fail-if 5% --format markdown", 1).out;
  CHECK(text.size() < 65536);
  CHECK_THAT(text, has("900 failed") && has("did not fit"));
  CHECK_THAT(text.substr(text.rfind("</details>\n")), has("<br>Head "));
}

TEST_CASE("JUnit is well-formed and fails where the gate does") {
  Project project;
  project.record({"a<&\"\x1b time 100", "same", "gone"});
  const std::string head = project.record({"a<&\"\x1b time 200", "same", "broken crash"}, "", 4);
  pugi::xml_document document;
  const std::string text =
      project.benched("compare latest " + head + " --fail-if 5% --format junit", 4).out;
  REQUIRE(document.load_string(text.c_str()));
  CHECK_THAT(text, !has("\x1b") && !has("&#27;"));
  const pugi::xml_node suite = document.child("testsuites").child("testsuite");
  CHECK(suite.attribute("tests").as_ullong() == suite.select_nodes("testcase").size());
  CHECK(suite.attribute("failures").as_int() == 1);
  CHECK(suite.attribute("errors").as_int() == 1);
  CHECK(suite.attribute("skipped").as_int() == 2);
  CHECK_THAT(suite.select_node("testcase[failure]").node().attribute("name").value(),
             has("a<&\"\\x1b"));
}

}  // namespace benched::test
