#include "benched/analysis/hot_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "benched/base/unicode.h"
#include "benched/formats/symbols.h"

namespace benched {
namespace {

/// A function that is not blamed is shown only if it takes this share of an iteration's time.
constexpr double least_shown = 0.005;
/// At most `most_hot` instructions of a function count as hot. Each is shown with `neighbours`
/// instructions before and after it.
constexpr std::size_t most_hot = 120;
constexpr std::size_t neighbours = 5;
/// Aligning takes the square of this in memory. A longer function is cut around its hottest place.
constexpr std::size_t most_aligned = 3000;

/// A score for aligning two instructions. The same operation with other operands scores too, since
/// the compiler often picks other registers.
int likeness(const HotInstruction& one, const HotInstruction& other) {
  if (one.text == other.text) return 3;
  const auto operation = [](std::string_view text) { return text.substr(0, text.find(' ')); };
  return operation(one.text) == operation(other.text) ? 2 : 0;
}

/// The file and symbol that hold most of the function's time. For an inlined function, that is a
/// caller's symbol.
std::pair<std::string, const os::Symbol*> home_of(const Function& function, os::CodeFiles& files) {
  std::map<std::pair<std::string, const os::Symbol*>, double> times;
  for (const auto& [place, seconds] : function.code) {
    if (const os::Symbol* symbol = files[place.first].symbol_at(place.second))
      times[{place.first, symbol}] += seconds;
  }
  if (times.empty()) return {};
  return std::ranges::max_element(times, {}, [](const auto& one) { return one.second; })->first;
}

double time_at(const Function& function, const HotInstruction& instruction) {
  double sum = 0;
  // A sample in a library has the last byte of the call that leads there.
  for (auto at = function.code.lower_bound(instruction.start);
       at != function.code.end() &&
       at->first < CodeAddress{instruction.start.first, instruction.end};
       ++at)
    sum += at->second;
  return sum;
}

/// Keeps the rows near a hot instruction of either side. Whole rows are kept, so that an
/// instruction that is cold on one side does not look removed there.
HotCode hot_rows(HotCode rows) {
  std::vector<bool> is_shown(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (std::ranges::none_of(rows[i], [](const auto& one) { return one && one->is_hot; })) continue;
    for (std::size_t near = i - std::min(i, neighbours);
         near <= i + neighbours && near < rows.size(); ++near)
      is_shown[near] = true;
  }
  HotCode shown;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!is_shown[i]) continue;
    for (std::optional<HotInstruction>& one : shown.emplace_back(std::move(rows[i]))) {
      if (one) one->follows_gap = i > 0 && !is_shown[i - 1];
    }
  }
  return shown;
}

/// Finds the instruction's line in the project's own source, passing over inlined system headers.
void add_source(HotInstruction& instruction, os::CodeFile& file) {
  const std::vector<os::SourceFrame> frames = file.frames_at(instruction.start.second);
  for (const os::SourceFrame& frame : frames | std::views::reverse) {
    if (frame.line == 0 || is_system_header(frame.file)) continue;
    instruction.place = valid_utf8(fmt::format("{}:{}", frame.file, frame.line));
    instruction.source = valid_utf8(file.source_line(frame.file, frame.line));
    return;
  }
}

}  // namespace

HotCode align_code(const std::vector<HotInstruction>& base,
                   const std::vector<HotInstruction>& head) {
  // The best score of all that follows each pair of places.
  std::vector best(base.size() + 1, std::vector<int>(head.size() + 1));
  for (std::size_t i = base.size(); i-- > 0;) {
    for (std::size_t j = head.size(); j-- > 0;)
      best[i][j] = std::max(
          {best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + likeness(base[i], head[j])});
  }
  HotCode rows;
  for (std::size_t i = 0, j = 0; i < base.size() || j < head.size();) {
    const int score = i < base.size() && j < head.size() ? likeness(base[i], head[j]) : 0;
    if (score > 0 && best[i][j] == best[i + 1][j + 1] + score) {
      rows.push_back({base[i++], head[j++]});
    } else if (i < base.size() && best[i][j] == best[i + 1][j]) {
      rows.push_back({base[i++], std::nullopt});
    } else {
      rows.push_back({std::nullopt, head[j++]});
    }
  }
  return rows;
}

const std::vector<os::Instruction>& HotCodeFinder::disassembly_of(const std::string& object,
                                                                  const os::Symbol& symbol) {
  if (!disassemblies_.contains(&symbol))
    disassemblies_[&symbol] = os::disassemble(object, symbol, launcher_);
  return disassemblies_[&symbol];
}

std::vector<HotInstruction> HotCodeFinder::instructions_of(const Profile& profile,
                                                           const std::string& key) {
  const auto function = profile.functions.find(key);
  if (function == profile.functions.end()) return {};
  const auto [object, symbol] = home_of(function->second, files_);
  if (symbol == nullptr) return {};
  const std::vector<os::Instruction>& all = disassembly_of(object, *symbol);
  if (all.empty()) return {};
  std::vector<HotInstruction> code;
  std::vector<double> times;
  for (std::size_t i = 0; i < all.size(); ++i) {
    code.push_back({.text = valid_utf8(all[i].text),
                    .start = {object, all[i].address},
                    .end = i + 1 < all.size() ? all[i + 1].address : symbol->start + symbol->size});
    times.push_back(time_at(function->second, code.back()));
  }
  std::vector<double> sorted = times;
  std::ranges::sort(sorted, std::greater());
  const double least =
      std::max(sorted.size() > most_hot ? sorted[most_hot] : 0, sorted.front() / 200);
  for (std::size_t i = 0; i < code.size(); ++i) code[i].is_hot = times[i] > least;
  if (code.size() <= most_aligned) return code;
  const auto hottest = static_cast<std::size_t>(std::ranges::max_element(times) - times.begin());
  const std::size_t first =
      std::min(hottest - std::min(hottest, most_aligned / 2), code.size() - most_aligned);
  const auto part = std::span(code).subspan(first, most_aligned);
  return {part.begin(), part.end()};
}

void HotCodeFinder::describe(HotInstruction& instruction, const Profile& profile, double total) {
  // Sum over all functions, since another one may be inlined at the same instruction.
  for (const auto& [name, any] : profile.functions)
    instruction.share += time_at(any, instruction) / total;
  add_source(instruction, files_[instruction.start.first]);
}

std::map<std::string, HotCode> HotCodeFinder::find(const ProfileDifference& timed) {
  const std::array totals{timed.base.total(), timed.head.total()};
  const double least = least_shown * std::ranges::max(totals);
  std::map<std::string, HotCode> found;
  for (const FunctionChange& function : timed.functions) {
    if (!function.is_blamed && std::max(function.base.own, function.head.own) < least) continue;
    const std::string key = key_of(function);
    HotCode code =
        hot_rows(align_code(instructions_of(timed.base, key), instructions_of(timed.head, key)));
    for (auto& [base, head] : code) {
      if (base) describe(*base, timed.base, totals[0]);
      if (head) describe(*head, timed.head, totals[1]);
    }
    if (!code.empty()) found[key] = std::move(code);
  }
  return found;
}

}  // namespace benched
