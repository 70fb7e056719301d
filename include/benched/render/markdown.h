#pragma once

#include <string>

#include "benched/analysis/digest.h"

/// A comparison as Markdown, for a pull request or a job summary.
namespace benched {

/// Text that is neither markup, a link nor a mention.
std::string markdown_text(const std::string& text);

/// A list of the failures that no table shows, the warnings, and the notes with `more` of them.
/// Empty when there are none.
std::string markdown_messages(const GateOutcome& gate, const Strings& more = {});

/// A verdict line, the rows that matter, and the rest folded. It fits in one GitHub comment.
std::string render_markdown(const Comparison& comparison, Detail detail);

}  // namespace benched
