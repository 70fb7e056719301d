#include "benched/formats/callgrind.h"

#include <fmt/format.h>

#include <optional>
#include <ranges>
#include <sstream>
#include <utility>

#include "benched/base/text.h"
#include "benched/formats/symbols.h"

namespace benched {
namespace {

/// Reads the lines that say where the cost is.
class CallgrindReader {
 public:
  explicit CallgrindReader(FindLocalFile find) : find_(std::move(find)) {}

  void read(const std::string& line) {
    if (line.starts_with("0x")) {
      read_cost(line);
      return;
    }
    const std::size_t equals = line.find('=');
    if (equals == std::string::npos) return;
    const std::string key = line.substr(0, equals);
    const std::string value = line.substr(equals + 1);
    if (key == "ob") object_ = expanded("ob", value);
    if (key == "cob") callee_object_ = expanded("ob", value);
    if (key == "fl") own_file_ = expanded("fl", value);
    if (key == "fl" || key == "fi" || key == "fe") file_ = expanded("fl", value);
    if (key == "cfi" || key == "cfl") expanded("fl", value);
    if (key == "cfn") callee_ = expanded("fn", value);
    if (key == "calls") read_call(value);
    if (key == "fn") enter(expanded("fn", value));
  }

  void take(CallgrindDump& dump) {
    for (const auto& [context, cost] : std::exchange(costs_, {})) add_stack(context, cost);
    dump.profile = std::exchange(profile_, {});
    dump.executed = std::exchange(executed_, {});
    function_ = nullptr;
  }

 private:
  /// A name is written once as `(7) name`, and then as `(7)`.
  const std::string& expanded(const char* kind, const std::string& value) {
    const std::size_t end = value.find(')');
    std::string& name = names_[kind + value.substr(0, end)];
    if (end + 2 < value.size()) name = value.substr(end + 2);
    return name;
  }

  /// A function and its callers, as in `f'g'main`, and the file that tells it from its namesakes.
  using Context = std::pair<std::string, std::string>;

  static std::string symbol_of(const std::string& calls) {
    return calls.substr(0, calls.find('\''));
  }

  void enter(const std::string& calls) {
    context_ = {calls, ""};
    file_ = own_file_;
    objects_[symbol_of(calls)] = object_;
    function_ = nullptr;
  }

  /// As in `calls=3 0x1189 12`. The next cost is that of those calls.
  void read_call(const std::string& value) {
    char* rest = nullptr;
    const double count = std::strtod(value.c_str(), &rest);
    const std::string object = std::exchange(callee_object_, std::nullopt).value_or(object_);
    is_call_ = true;
    if (find_) costs_[{callee_, find_({object, std::strtoull(rest, nullptr, 16)})}].calls += count;
  }

  /// As in `0x1189 12 400`: an address, a line and the instructions.
  void read_cost(const std::string& line) {
    char* rest = nullptr;
    const CodeAddress address{object_, std::strtoull(line.c_str(), &rest, 16)};
    const std::int64_t number = std::strtoll(rest, &rest, 10);
    const auto cost = static_cast<double>(std::strtoull(rest, nullptr, 10));
    const bool is_call = std::exchange(is_call_, false);
    if (!is_call) executed_[address] += cost;
    if (!find_) return;
    if (function_ == nullptr) {
      const std::string symbol = symbol_of(context_.first);
      local_files_[symbol] = local_files_[context_.first] = context_.second = find_(address);
      function_ = &profile_.functions[add_function(profile_, symbol, object_, context_.second)];
    }
    if (!is_call) costs_[context_].own += cost;
    // A function may begin with code that was inlined from a system header.
    if (file_ != "???" && (function_->file.empty() ||
                           (is_system_header(function_->file) && !is_system_header(file_)))) {
      function_->file = file_;
      function_->lines = function_->own_lines = {};
    }
    const bool is_own_line = file_ == function_->file;
    if (is_own_line) function_->lines[number] += cost;
    if (!is_call) function_->own_lines[is_own_line ? number : 0] += cost;
  }

  struct Frame {
    std::string symbol;
    std::string name;
  };

  /// Outermost first.
  std::vector<Frame> frames_of(const Context& context) {
    std::vector<Frame> frames;
    for (std::string calls = context.first; !calls.empty();) {
      const std::string symbol = symbol_of(calls);
      // Callgrind cuts long chains of callers short, so this one may not be known.
      const std::string& local_to =
          frames.empty() ? context.second
                         : local_files_[local_files_.contains(calls) ? calls : symbol];
      frames.push_back({symbol, add_function(profile_, symbol, objects_[symbol], local_to)});
      calls.erase(0, symbol.size() + 1);
    }
    std::ranges::reverse(frames);
    return frames;
  }

  void add_stack(const Context& context, StackCost cost) {
    std::vector<Frame> frames = frames_of(context);
    if (frames.empty()) return;
    const auto is_in_probe = [&](const Frame& one) {
      return objects_[one.symbol].ends_with(probe_name);
    };
    const auto is_own = [&](const Frame& one) { return !profile_.functions[one.name].is_library; };
    // What leads up to the project's code is the same everywhere.
    if (const auto first = std::ranges::find_if(frames, is_own); first != frames.end())
      frames.erase(frames.begin(), first);
    // What goes on within the probe is all the cost of its entry, such as malloc.
    const auto allocates = [](const Frame& one) {
      return has_substring(one.symbol, "alloc") || has_substring(one.symbol, "memalign") ||
             one.symbol.starts_with("_Zn");
    };
    if (const auto entry =
            std::find_if(std::ranges::find_if(frames | std::views::reverse, is_own).base(),
                         frames.end(), is_in_probe);
        entry != frames.end()) {
      if (entry + 1 != frames.end()) cost.calls = 0;
      if (allocates(*entry)) cost.allocations = cost.calls;
      frames.erase(entry + 1, frames.end());
    }
    Strings names;
    for (const Frame& frame : frames) {
      const bool is_again = !names.empty() && names.back() == frame.name;
      if (is_again && &frame == &frames.back() && has_substring(frame.symbol, ".")) cost.calls = 0;
      if (!is_again) names.push_back(frame.name);
    }
    StackCost& sum = profile_.stacks[names];
    sum = {sum.own + cost.own, sum.calls + cost.calls, sum.allocations + cost.allocations};
  }

  FindLocalFile find_;
  std::map<std::string, std::string> names_;
  /// By symbol.
  std::map<std::string, std::string> objects_;
  /// By symbol, and by the symbol with its callers.
  std::map<std::string, std::string> local_files_;
  std::map<Context, StackCost> costs_;
  std::map<CodeAddress, double> executed_;
  Profile profile_;
  Function* function_ = nullptr;
  std::string object_;
  std::string own_file_;
  std::string file_;
  Context context_;
  std::string callee_;
  std::optional<std::string> callee_object_;
  bool is_call_ = false;
};

/// The format has no way to escape.
std::string on_one_line(const std::string& text) {
  return replace_all(replace_all(text, "\n", " "), {&file_mark, 1}, " in ");
}

}  // namespace

std::vector<CallgrindDump> read_callgrind(std::string_view text, const FindLocalFile& find) {
  std::vector<CallgrindDump> dumps;
  CallgrindDump dump;
  CallgrindReader reader(find);
  Strings events;
  for (const std::string& line : split_lines(text)) {
    const auto after = [&](std::string_view start) {
      return line.starts_with(start) ? std::optional(line.substr(start.size())) : std::nullopt;
    };
    if (const auto label = after("desc: Trigger: Client Request: ")) {
      dump.label = *label;
    } else if (const auto names = after("events: ")) {
      events = split_words(*names);
    } else if (const auto totals = after("totals: ")) {
      // Its other sum, `summary`, goes wrong with forks and threads.
      std::istringstream numbers(*totals);
      for (const std::string& event : events) numbers >> dump.events[event];
      reader.take(dump);
      dumps.push_back(std::exchange(dump, {}));
    } else if (!line.empty()) {
      reader.read(line);
    }
  }
  return dumps;
}

std::string write_callgrind(const Profile& profile, const std::string& title) {
  struct Call {
    double count = 0;
    double cost = 0;
  };
  std::map<std::string, double> own;
  std::map<std::string, std::map<std::string, Call>> calls;
  for (const auto& [names, cost] : profile.stacks) {
    own[names.back()] += cost.own;
    for (std::size_t i = 1; i < names.size(); ++i) {
      own[names[i - 1]];
      Call& call = calls[names[i - 1]][names[i]];
      call = {call.count + (i + 1 == names.size() ? cost.calls : 0), call.cost + cost.own};
    }
  }
  std::map<std::string, std::size_t> numbers;
  const auto numbered = [&](const std::string& name) {
    const std::string text = on_one_line(name.empty() ? "???" : name);
    return fmt::format("({}) {}", numbers.emplace(text, numbers.size() + 1).first->second, text);
  };
  std::string text = fmt::format(
      "# callgrind format\nversion: 1\ncreator: benched\ncmd: {}\npositions: line\nevents: "
      "Ir\nsummary: {:.0f}\n",
      on_one_line(title), profile.total());
  for (auto [name, left] : own) {
    const Function& function = profile.functions.at(name);
    text += fmt::format("\nob={}\nfl={}\nfn={}\n", numbered(function.object),
                        numbered(function.file), numbered(name));
    for (const auto& [line, cost] : function.own_lines) {
      if (line == 0 || cost > left) continue;
      text += fmt::format("{} {:.0f}\n", line, cost);
      left -= cost;
    }
    text += fmt::format("0 {:.0f}\n", left);
    for (const auto& [callee, call] : calls[name]) {
      const Function& called = profile.functions.at(callee);
      text += fmt::format("cob={}\ncfi={}\ncfn={}\ncalls={:.0f} 0\n0 {:.0f}\n",
                          numbered(called.object), numbered(called.file), numbered(callee),
                          std::max(call.count, 1.0), call.cost);
    }
  }
  return text;
}

}  // namespace benched
