#pragma once

#include <optional>
#include <string_view>

#include "benched/formats/result_file.h"

namespace benched {

/// The format by the text's structure. Nothing for a file that only describes results, such as
/// asv's machine.json. Throws when it is clearly not the `wanted` one.
std::optional<FileFormat> choose_format(std::string_view text, std::optional<FileFormat> wanted);

bool starts_like_json(std::string_view text);

/// The JSON in `window.BENCHMARK_DATA = {...};`. Any other text stays as it is.
std::string_view without_assignment(std::string_view text);

}  // namespace benched
