#include "benched/formats/import_identity.h"

#include <nlohmann/json.hpp>

#include "benched/base/hash.h"
#include "benched/model/json.h"

namespace benched {
namespace {

void warn_of_kept(const std::string& flag, Sink& sink) {
  sink.warn(fmt::format(
      "{} only supplies what a file lacks; where a file has its own, that is kept", flag));
}

void fill_gap(std::string& fact, const std::string& given, const std::string& flag, Sink& sink) {
  if (fact.empty()) fact = given;
  if (!fact.starts_with(given)) warn_of_kept(flag, sink);
}

void complete(Identity& identity, const Identity& given, const std::string& flags, Sink& sink) {
  if (!given.name.empty()) identity.name = given.name;
  if (identity.revision.empty()) {
    identity.commit_date = given.commit_date;
    identity.commit_subject = given.commit_subject;
    identity.accepts = given.accepts;
  }
  fill_gap(identity.revision, given.revision, flags + "-revision", sink);
  fill_gap(identity.version, given.version, flags + "-version", sink);
  fill_gap(identity.branch, given.branch, "--branch", sink);
  for (const auto& [key, value] : given.labels) identity.labels[key] = value;
}

/// Stored ids rest on these keys, so none may ever be renamed.
Labels identity_flags(const RunHeader& header, const ImportIdentity& given,
                      const ReadOptions& reading) {
  Labels flags{{"machine", given.machine},
               {"date", given.date ? format_timestamp(*given.date) : ""}};
  const auto add = [&](const std::string& role, const Identity& identity) {
    flags.insert({{role + ".name", identity.name},
                  {role + ".revision", identity.revision},
                  {role + ".version", identity.version},
                  {role + ".branch", identity.branch}});
    for (const auto& [key, value] : identity.labels)
      flags[fmt::format("{}.label.{}", role, key)] = "=" + value;
  };
  add("suite", given.suite);
  add("subject", given.subject);
  const auto format = find_enum<FileFormat>(header.provenance.source_format);
  if (format == FileFormat::asv) {
    flags["asv.name"] = reading.asv_project.name;
    flags["asv.version"] = reading.subject_version_param;
  }
  const bool is_flat = format == FileFormat::flat_json || format == FileFormat::flat_csv;
  if (is_flat && reading.flat_name != ReadOptions{}.flat_name) flags["name"] = reading.flat_name;
  std::erase_if(flags, [](const auto& flag) { return flag.second.empty(); });
  return flags;
}

}  // namespace

void identify_import(Run& run, const ImportIdentity& given, const ReadOptions& reading,
                     Sink& sink) {
  RunHeader& header = run.header;
  const Labels flags = identity_flags(header, given, reading);
  if (header.origin != Origin::imported) {
    if (!flags.empty())
      sink.warn("benched's own run documents are imported as they are, without the identity flags");
    return;
  }
  if (!flags.empty())
    header.run_id = sha256(header.run_id + dump_json(Json(flags), Layout::one_line)).substr(0, 32);
  if (!given.machine.empty()) {
    header.machine.id = given.machine;
    header.machine.named = true;
  }
  complete(header.suite, given.suite, "--suite", sink);
  complete(header.subject, given.subject, "--subject", sink);
  if (!given.date) return;
  if (header.started_at == Timestamp{}) header.started_at = header.ended_at = *given.date;
  if (header.started_at != *given.date) warn_of_kept("--date", sink);
}

}  // namespace benched
