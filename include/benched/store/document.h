#pragma once

#include <optional>
#include <string>

#include "benched/model/run.h"
#include "benched/os/files.h"

/// One run in one file. The file's name answers `latest`, and its first line answers `history`.
namespace benched {

/// What a file's name says of its run.
struct RunKey {
  Timestamp order_time;
  std::string run_id;
  RunKind kind = RunKind::ordinary;
  Origin origin = Origin::measured;
  RunStatus status = RunStatus::success;
};

RunKey key_of(const RunHeader& header);

/// TIME_ID_KIND_ORIGIN_STATUS.json
std::string document_name(const RunKey& key);
std::optional<RunKey> parse_document_name(const std::string& name);

/// JSON with the header on the first line, then a measurement on each.
std::string document_text(const Run& run);

/// All three throw an input error that names the file.
Run parse_document(std::string_view text, const fs::path& file);
RunHeader read_document_header(const fs::path& file);
Run read_document(const fs::path& file);

}  // namespace benched
