#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "benched/model/run.h"

/// Reads and writes the run document.
namespace benched {

using Json = nlohmann::ordered_json;

/// Throws an input error that says where the text is malformed or nested too deeply.
Json parse_json(std::string_view text);

/// The message of a JSON library exception, without the library's code for it.
std::string json_error_text(const std::exception& error);

enum class Layout { one_line, indented };

/// Invalid UTF-8 becomes U+FFFD, and a number that is not finite null.
std::string dump_json(const Json& json, Layout layout);

Json to_json(const RunHeader& header);
Json to_json(const Measurement& measurement);
Json to_json(const Timeline& timeline);
Json to_json(const Parameters& parameters);
Json to_json(const Run& run);

/// Both throw an input error that names the key at fault, or the newer schema.
RunHeader parse_header(std::string_view text);
/// A document that is meant to have been edited is taken as it is. Any other must match its
/// checksum or, without one, its own samples.
enum class Trust { check, as_it_is };
/// It reuses the memory of `used`, which saves a third of the time of reading a history.
Run parse_run(std::string_view text, Trust trust = Trust::check, Run used = {});

/// Of what a document says, however it is laid out.
std::string checksum_of(std::string_view document);

}  // namespace benched
