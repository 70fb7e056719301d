#pragma once

#include <string_view>

#include "benched/render/report_json.h"

/// Writes the files of the interactive report.
namespace benched {

/// What tells a page of benched's from anyone else's.
inline constexpr std::string_view page_mark = R"(<meta name="generator" content="benched">)";

bool has_html_support();
/// Throws in a build without the report component.
void require_html_support();

/// Fills a template, which may have places for these, the shared head and the style.
std::string filled_page(std::string_view blank, const std::string& title,
                        const std::string& json = "", std::string_view script = "");

/// index.html comes last, so that it never refers to a file that is not there yet.
void emit_page(const Report& report, const EmitFile& emit);

}  // namespace benched
