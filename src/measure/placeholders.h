#pragma once

#include <string>

#include "benched/base/text.h"
#include "benched/model/measurement.h"

/// `{NAME}` stands for a parameter. Any other braces, and `${NAME}`, are plain text.
namespace benched {

std::string fill_in(const std::string& text, const Parameters& parameters);

/// The words that run `script` in the shell. Values go as arguments, so they are never its syntax.
Strings shell_words(const std::string& script, const Parameters& parameters);

}  // namespace benched
