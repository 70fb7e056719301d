#include "benched/analysis/hot_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "benched/base/unicode.h"
#include "benched/formats/symbols.h"

namespace benched {
namespace {

/// Of the time of an iteration.
constexpr double least_shown = 0.005;
/// The hottest of a function are shown, each with so many neighbours before and after it.
constexpr std::size_t most_hot = 120;
constexpr std::size_t neighbours = 5;

/// The compiler often picks other registers for the same operation.
int likeness(const HotInstruction& one, const HotInstruction& other) {
  if (one.text == other.text) return 3;
  const auto operation = [](const std::string& text) { return text.substr(0, text.find(' ')); };
  return operation(one.text) == operation(other.text) ? 2 : 0;
}

/// The symbol that holds most of its time, which for an inlined function is a caller's.
std::pair<std::string, const os::Symbol*> home_of(const Function& function, os::CodeFiles& files) {
  std::map<std::pair<std::string, const os::Symbol*>, double> times;
  for (const auto& [place, seconds] : function.code) {
    if (const os::Symbol* symbol = files[place.first].symbol_at(place.second))
      times[{place.first, symbol}] += seconds;
  }
  if (times.empty()) return {};
  return std::ranges::max_element(times, {}, [](const auto& one) { return one.second; })->first;
}

double time_at(const Function& function, const CodeAddress& first, std::uint64_t end) {
  double sum = 0;
  // A sample in a library has the last byte of the call that leads there.
  for (auto at = function.code.lower_bound(first);
       at != function.code.end() && at->first < CodeAddress{first.first, end}; ++at)
    sum += at->second;
  return sum;
}

std::vector<bool> choose_hot(const std::vector<double>& times) {
  std::vector<double> sorted = times;
  std::ranges::sort(sorted, std::greater());
  const double least =
      std::max(sorted.size() > most_hot ? sorted[most_hot] : 0, sorted.front() / 200);
  std::vector<bool> is_shown(times.size());
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (times[i] <= least) continue;
    for (std::size_t near = i - std::min(i, neighbours);
         near <= i + neighbours && near < times.size(); ++near)
      is_shown[near] = true;
  }
  return is_shown;
}

/// In the project's own source, and not in a header of the standard library that it has inlined.
void add_source(HotInstruction& instruction, os::CodeFile& file, std::uint64_t address) {
  const std::vector<os::SourceFrame> frames = file.frames_at(address);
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
  const auto time_of = [&, &object = object, symbol = symbol](const Function& one, std::size_t i) {
    return time_at(one, {object, all[i].address},
                   i + 1 < all.size() ? all[i + 1].address : symbol->start + symbol->size);
  };
  std::vector<double> own_times(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) own_times[i] = time_of(function->second, i);
  const std::vector<bool> is_shown = choose_hot(own_times);
  const double total = profile.total();
  std::vector<HotInstruction> shown;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!is_shown[i]) continue;
    HotInstruction& instruction = shown.emplace_back(
        HotInstruction{.text = valid_utf8(all[i].text), .follows_gap = i > 0 && !is_shown[i - 1]});
    // Its neighbours may be of other functions that are inlined in the same place.
    for (const auto& [name, any] : profile.functions) instruction.share += time_of(any, i) / total;
    add_source(instruction, files_[object], all[i].address);
  }
  return shown;
}

std::map<std::string, HotCode> HotCodeFinder::find(const ProfileDifference& timed) {
  const double least = least_shown * std::max(timed.base.total(), timed.head.total());
  std::map<std::string, HotCode> found;
  for (const FunctionChange& function : timed.functions) {
    if (!function.is_blamed && std::max(function.base.own, function.head.own) < least) continue;
    const std::string key = key_of(function);
    HotCode code = align_code(instructions_of(timed.base, key), instructions_of(timed.head, key));
    if (!code.empty()) found[key] = std::move(code);
  }
  return found;
}

}  // namespace benched
