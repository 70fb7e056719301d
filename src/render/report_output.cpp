#include "benched/render/report_output.h"

#include <algorithm>

#include "benched/base/error.h"
#include "benched/os/output_file.h"
#include "benched/plugins/reporter.h"
#include "benched/render/html.h"
#include "benched/render/output_folder.h"
#include "benched/render/report_text.h"
#include "benched/render/svg.h"

namespace benched {
namespace {

bool is_folder_format(ReportFormat format) {
  return format == ReportFormat::html || format == ReportFormat::svg;
}

ReportFormat own_format(const std::string& name) {
  try {
    return parse_enum<ReportFormat>(name);
  } catch (const Error& error) {
    throw input_error("--format: {} (and there is no benched-report-{} on the PATH)", error.what(),
                      name);
  }
}

fs::path reporter_folder(const fs::path& given, const fs::path& usual_folder) {
  if (os::exists(given) && !os::is_folder(given))
    throw input_error("--output {} is a file; name a folder", given.string());
  return given.empty() ? usual_folder : given;
}

/// Nothing for a folder.
std::optional<ReportFormat> format_of_file(const fs::path& output, bool wants_badge) {
  const std::string extension = to_lower(output.extension());
  if (os::is_folder(output)) return std::nullopt;
  if (extension == ".json") return ReportFormat::json;
  if (extension == ".md") return ReportFormat::markdown;
  if (extension == ".svg" && wants_badge) return ReportFormat::badge;
  if (extension == ".png")
    throw input_error("--output {}: benched draws only SVG", output.string());
  if (extension != ".html" && extension != ".svg") return std::nullopt;
  throw input_error("--output {}: HTML and SVG are several files each, so name a folder",
                    output.string());
}

fs::path place_within(const fs::path& output, ReportFormat format) {
  if (const auto own = format_of_file(output, format == ReportFormat::badge)) {
    if (format == *own) return output;
    throw input_error("--output {} is a {} file and cannot hold {}; name a folder", output.string(),
                      name_of(*own), name_of(format));
  }
  if (os::exists(output) && !os::is_folder(output))
    throw input_error("--output {} is a file; name a folder", output.string());
  if (is_folder_format(format)) return output;
  if (format == ReportFormat::badge) return output / "badge.svg";
  return output / (format == ReportFormat::json ? "report.json" : "report.md");
}

void check_page(const fs::path& folder) {
  require_html_support();
  const auto page = os::try_read_file(folder / "index.html");
  if (!page || has_substring(*page, page_mark)) return;
  throw input_error("{} is not a page that benched wrote; move it, or choose another --output",
                    os::display_path(folder / "index.html"));
}

bool is_own_picture(const std::string& text) { return has_substring(text, chart_mark); }

void write_folder(const Report& report, ReportFormat format, const fs::path& place,
                  const OutputGuard& guard, std::vector<fs::path>& files, Sink& sink) {
  const bool is_page = format == ReportFormat::html;
  // check_page has seen to it that an index.html is benched's.
  const bool has_page = os::exists(place / "index.html");
  OutputFolder folder(place, name_of(format), guard, [&](const std::string& content) {
    return is_page ? has_page : is_own_picture(content);
  });
  const EmitFile emit = [&](const auto& path, const auto& content) {
    folder.write(path, content);
    files.push_back(place / path);
  };
  is_page ? emit_page(report, emit) : emit_charts(report, emit);
  folder.finish();
  sink.note(is_page ? "wrote " + os::display_path(place / "index.html")
                    : fmt::format("wrote {} to {}", count_of(folder.file_count(), "chart"),
                                  os::display_path(place / "charts")));
}

bool is_report_json(const std::string& text) {
  const std::string start = text.substr(0, 1000);
  return has_substring(start, "\"schema_version\"") && has_substring(start, "\"title\"") &&
         has_substring(start, "\"view\"");
}

/// By its heading and its summary line.
bool is_report_markdown(const std::string& text) {
  const Strings lines = split_lines(text.substr(0, 1000));
  return lines.size() > 2 && lines[0].starts_with("# ") && lines[1].empty() &&
         glob_match("[0-9]* benchmark*[0-9] run*", lines[2]);
}

std::string text_of(const Report& report, ReportFormat format, const os::Terminal& terminal) {
  if (format == ReportFormat::terminal) return render_report(report, terminal);
  if (format == ReportFormat::badge) return render_badge(report);
  return format == ReportFormat::json ? report_json(report) : render_report_markdown(report);
}

}  // namespace

ReportOutput::ReportOutput(const Strings& format_names, const std::optional<std::string>& output,
                           const fs::path& usual_folder, OutputGuard guard)
    : guard_(std::move(guard)) {
  const fs::path given = output == "-" ? "" : output.value_or("");
  const auto of_file = format_of_file(given, contains(format_names, name_of(ReportFormat::badge)));
  names_file_ = of_file.has_value();
  const ReportFormat implied =
      given.empty() ? ReportFormat::terminal : of_file.value_or(ReportFormat::html);
  Strings printed;
  for (const std::string& name : format_names.empty() ? Strings{name_of(implied)} : format_names) {
    if (const auto program = find_enum<ReportFormat>(name) ? std::nullopt : find_reporter(name)) {
      reporters_[*program] = reporter_folder(given, usual_folder);
      continue;
    }
    const ReportFormat format = own_format(name);
    fs::path place = is_folder_format(format) ? usual_folder : "";
    if (!given.empty() && format != ReportFormat::terminal) place = place_within(given, format);
    if (contains(places_, std::pair(format, place))) continue;
    if (format == ReportFormat::html) check_page(place);
    if (output == "-" && is_folder_format(format))
      throw input_error("--output -: {} is several files, so name a folder", name);
    guard_.check(place);
    if (place.empty()) printed.push_back(name_of(format));
    places_.emplace_back(format, place);
  }
  if (printed.size() > 1) {
    throw input_error("{} would share standard output; name a folder with --output",
                      join(printed, " and "));
  }
  if (!given.empty() && places_.size() == printed.size() && reporters_.empty())
    throw input_error("--output needs a --format that is written to files, such as html");
}

void ReportOutput::write_text(ReportFormat format, const fs::path& place,
                              const std::string& text) const {
  if (names_file_) {
    os::write_output(place, text);
    return;
  }
  const auto is_own_text = format == ReportFormat::json ? is_report_json : is_report_markdown;
  OutputFolder folder(place.parent_path(), name_of(format), guard_,
                      format == ReportFormat::badge ? is_own_picture : is_own_text);
  folder.write(place.filename(), text);
  folder.finish();
}

WrittenReport ReportOutput::write(const Report& report, const os::Terminal& terminal,
                                  Sink& sink) const {
  WrittenReport written;
  for (const auto& [format, place] : places_) {
    if (is_folder_format(format)) {
      write_folder(report, format, place, guard_, written.files, sink);
    } else if (place.empty()) {
      written.printed = text_of(report, format, terminal);
    } else {
      write_text(format, place, text_of(report, format, terminal));
      sink.note("wrote " + os::display_path(place));
      written.files.push_back(place);
    }
  }
  for (const auto& [program, folder] : reporters_) {
    const ReporterOutput output = run_reporter(program, report_json(report), folder, sink);
    written.printed += output.printed;
    for (const fs::path& file : output.files) written.files.push_back(file);
    if (!output.files.empty())
      sink.note(fmt::format("{} wrote {} to {}", program.filename().string(),
                            count_of(output.files.size(), "file"), os::display_path(folder)));
  }
  return written;
}

}  // namespace benched
