#include "benched/measure/reported_results.h"

#include <algorithm>
#include <tuple>

#include "benched/base/error.h"
#include "benched/formats/result_file.h"

namespace benched {
namespace {

std::vector<Measurement> read_measures(const std::string& content, const std::string& place,
                                       Sink& sink) {
  return at_place(place, [&] { return read_reported_measures(content, sink); });
}

}  // namespace

ReportedResults::ReportedResults(std::vector<fs::path> configured, fs::path folder,
                                 std::shared_ptr<FoundResults> found)
    : candidates_(std::move(configured)),
      is_configured_(!candidates_.empty()),
      folder_(std::move(folder)),
      found_(std::move(found)) {}

const std::vector<fs::path>& ReportedResults::search() const {
  std::vector<fs::path>& files = (*found_)[folder_] =
      os::files_below(folder_, [](const std::string& name) {
        return name == "artemis_results.json" || name == "artemis_results.csv";
      });
  std::ranges::stable_sort(files, {}, [](const fs::path& file) {
    return std::tuple(file.extension() != ".json", std::ranges::distance(file));
  });
  return files;
}

void ReportedResults::before_round(const fs::path& offered) {
  fs::remove_all(offered);
  if (is_first_round_ && !is_configured_) {
    candidates_ = found_->contains(folder_) ? found_->at(folder_) : search();
  }
  leftovers_.clear();
  for (const fs::path& file : candidates_) {
    const auto stamp = os::change_time(file);
    if (!stamp) continue;
    leftovers_[file] = {*stamp, os::read_or_empty(file)};
    os::outwait_coarse_stamp(*stamp);
  }
  if (is_first_round_ || !leftovers_.empty()) round_start_ = os::await_file_tick();
}

bool ReportedResults::is_fresh(const fs::path& file) const {
  const auto stamp = os::change_time(file);
  if (!stamp) return false;
  const auto leftover = leftovers_.find(file);
  if (leftover != leftovers_.end()) return *stamp != leftover->second.stamp;
  // A setup may have made it since the last search.
  return *stamp >= round_start_ || *stamp == std::chrono::floor<std::chrono::seconds>(round_start_);
}

/// Of a table that was appended to, only the header and the new rows.
std::string ReportedResults::new_content(const fs::path& file, Sink& sink) const {
  std::string content = os::read_file(file);
  const auto leftover = leftovers_.find(file);
  if (leftover == leftovers_.end()) return content;
  const std::string& before = leftover->second.content;
  const Strings lines = split_lines(before);
  if (lines.size() < 2 || !before.ends_with('\n') || content == before ||
      !content.starts_with(before)) {
    return content;
  }
  sink.warn(
      fmt::format("{} starts with its earlier content, so only its new rows are counted; if the "
                  "command rewrites it, remove it in the setup",
                  os::display_path(file)));
  const std::string added = content.substr(before.size());
  const bool is_whole = added.starts_with(lines.front()) || trim(added).starts_with('{');
  return is_whole ? added : lines.front() + "\n" + added;
}

std::vector<Measurement> ReportedResults::after_round(const fs::path& offered,
                                                      const std::string& id, Sink& sink) {
  const bool took_offer = os::exists(offered);
  if (std::exchange(is_first_round_, false) && !is_configured_ && !took_offer)
    candidates_ = search();
  const auto chosen =
      took_offer
          ? candidates_.end()
          : std::ranges::find_if(candidates_, [&](const fs::path& file) { return is_fresh(file); });
  Strings others;
  for (auto file = candidates_.begin(); file != candidates_.end(); ++file) {
    if (file == chosen || !os::exists(*file) || (took_offer && !is_fresh(*file))) continue;
    others.push_back(os::display_path(*file) + (is_fresh(*file) ? "" : " (left from before)"));
  }
  if (!took_offer && chosen == candidates_.end()) {
    if (is_configured_) {
      sink.warn(fmt::format("{} did not write {}, so it has no measures of its own", id,
                            os::display_path(candidates_.front())));
    } else if (has_reported_) {
      sink.warn(
          fmt::format("{} wrote no results file in some rounds; only the first round's places are "
                      "read, so keep to one, or to ${}",
                      id, results_variable));
    } else if (!others.empty()) {
      sink.note("not counting " + join_some(others));
    }
    return {};
  }
  has_reported_ = true;
  const std::string place =
      took_offer ? fmt::format("${} ({})", results_variable, offered.filename().string())
                 : os::display_path(*chosen);
  if (!others.empty()) {
    sink.warn(fmt::format("several results files compete: reading {}, and ignoring {}", place,
                          join_some(others)));
  }
  return read_measures(took_offer ? os::read_file(offered) : new_content(*chosen, sink), place,
                       sink);
}

}  // namespace benched
