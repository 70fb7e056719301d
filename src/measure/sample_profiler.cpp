#include "benched/measure/sample_profiler.h"

#include <ranges>

#include "benched/base/unicode.h"
#include "benched/formats/symbols.h"
#include "benched/os/memory_file.h"

namespace benched {
namespace {

bool is_lambda(const std::string& name) {
  return name.starts_with("operator()") || has_substring(name, "}::operator()");
}

/// Taking a free lock is a single call. If that call has a callee, the thread is about to sleep or
/// to wake another, which counts as waiting.
bool is_contending(const Strings& stack) {
  return std::any_of(stack.begin(), stack.end() - 1, [](const std::string& name) {
    return name.starts_with("pthread_mutex_") || name.starts_with("pthread_rwlock_");
  });
}

/// Keeps the call from `owner` into the library that waits, and drops the frames within it.
void add_waiting(Profile& profile, Strings stack, const std::string& owner, double seconds) {
  const auto after_owner = std::ranges::find(stack | std::views::reverse, owner).base();
  if (after_owner != stack.end()) stack.erase(after_owner + 1, stack.end());
  stack.emplace_back(waiting_name);
  profile.functions[waiting_name].is_library = true;
  profile.stacks[stack].own += seconds;
}

}  // namespace

const std::vector<SampleProfiler::Frame>& SampleProfiler::frames_at(const CodeAddress& address) {
  const auto [entry, is_new] = frames_.try_emplace(address);
  if (!is_new) return entry->second;
  const auto& [object, offset] = address;
  // benched's own libraries stand in front of some of the C library's functions.
  if (os::is_memory_file(object)) return entry->second;
  os::CodeFile& file = files_[object];
  // A stub's time is its caller's.
  if (object.starts_with('/') && !file.is_in_text(offset) && file.symbol_at(offset) == nullptr)
    return entry->second;
  for (const os::SourceFrame& frame : is_library_object(object)
                                          ? std::vector<os::SourceFrame>{{file.symbol_at(offset)}}
                                          : file.frames_at(offset)) {
    const bool is_inlined = !frame.inlined_name.empty();
    Profile named;
    const std::string name =
        frame.symbol != nullptr
            ? add_function(named, frame.symbol->name, object, frame.symbol->local_to)
            : add_function(named, frame.inlined_name, object,
                           is_inlined && !frame.inlined_name.starts_with("_Z")
                               ? fs::path(frame.defined_in).filename()
                               : "");
    Function& function = named.functions.at(name);
    function.is_library = function.is_library || is_system_header(frame.defined_in);
    function.is_inlined = is_inlined && frame.symbol == nullptr;
    function.file = frame.file;
    const std::string text =
        function.is_library ? "" : valid_utf8(file.source_line(frame.file, frame.line));
    if (!is_inlined || function.is_library || !is_lambda(name)) {
      entry->second.push_back({name, function, frame.line, text});
      continue;
    }
    // A lambda has no name, and its lines are among those of the function that it is a part of.
    const auto outer = std::ranges::find(entry->second | std::views::reverse, frame.file,
                                         [](const Frame& one) { return one.function.file; });
    if (outer != entry->second.rend())
      std::tie(outer->line, outer->text) = std::pair(frame.line, text);
  }
  return entry->second;
}

void SampleProfiler::add(Profile& profile, const Sample& sample, double factor) {
  const auto is_in_library = [](const CodeAddress& one) { return is_library_object(one.first); };
  // A helper with none of the project's code on its stack is idle, like a pool's spinning thread.
  if (sample.is_of_helper && std::ranges::all_of(sample.stack, is_in_library)) return;
  std::vector<std::pair<const Frame*, const CodeAddress*>> frames;
  for (const CodeAddress& address : sample.stack) {
    for (const Frame& frame : frames_at(address)) frames.emplace_back(&frame, &address);
  }
  if (frames.empty()) return;
  const auto is_own = [](const auto& one) { return !one.first->function.is_library; };
  // The frames that lead up to the project's code are the same in every sample.
  if (const auto first = std::ranges::find_if(frames, is_own); first != frames.end())
    frames.erase(frames.begin(), first);
  const auto last_own = std::ranges::find_if(frames | std::views::reverse, is_own);
  const auto owner = last_own != frames.rend() ? *last_own : frames.back();

  const double seconds = factor * (sample.running_seconds + sample.waiting_seconds);
  const auto has_line = [](const Frame& frame, const Function& function) {
    return frame.line > 0 && frame.function.file == function.file;
  };
  Strings names;
  for (const auto& [frame, address] : frames) {
    Function& function = profile.functions.try_emplace(frame->name, frame->function).first->second;
    if (function.file.empty() || is_system_header(function.file))
      function.file = frame->function.file;
    if (has_line(*frame, function)) function.lines[frame->line] += seconds;
    if (names.empty() || names.back() != frame->name) names.push_back(frame->name);
  }
  Function& owning = profile.functions[owner.first->name];
  owning.code[*owner.second] += seconds;
  if (has_line(*owner.first, owning)) {
    owning.own_lines[owner.first->line] += seconds;
    owning.texts[owner.first->line] = owner.first->text;
  }
  const double waiting = is_contending(names) ? seconds : factor * sample.waiting_seconds;
  if (waiting < seconds) profile.stacks[names].own += seconds - waiting;
  if (waiting != 0) add_waiting(profile, std::move(names), owner.first->name, waiting);
}

}  // namespace benched
