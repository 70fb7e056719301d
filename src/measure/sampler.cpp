#include "benched/measure/sampler.h"

#include <ranges>
#include <span>

#include "benched/measure/sample_log.h"
#include "benched/os/libraries.h"

namespace benched {
namespace {

using sampling::Record;

/// The files that one program had loaded.
class Modules {
 public:
  void add(std::span<const std::uint64_t> words, const std::vector<fs::path>& originals) {
    if (words.size() < 4) return;
    const auto bytes = std::as_bytes(words.subspan(3));
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    const fs::path path = text.substr(0, text.find('\0'));
    const auto original = std::ranges::find_if(originals, [&](const fs::path& one) {
      return one.filename() == path.filename() || os::real_path(one).filename() == path.filename();
    });
    // The kernel's vDSO has no file, and benched's own libraries have only a path under /proc.
    const bool has_real_path = path.is_absolute() && !os::is_within(path, "/proc");
    const fs::path file = original != originals.end() ? *original : path;
    by_end_[words[2]] = {has_real_path ? os::real_path(file) : path, words[0], words[1]};
  }

  /// Code that a program has made itself is in no file.
  [[nodiscard]] CodeAddress locate(std::uint64_t address) const {
    const auto found = by_end_.upper_bound(address);
    if (found == by_end_.end() || address < found->second.start) return {};
    return {found->second.file, address - found->second.shift};
  }

 private:
  struct Module {
    std::string file;
    std::uint64_t shift = 0;
    std::uint64_t start = 0;
  };
  std::map<std::uint64_t, Module> by_end_;
};

std::vector<Record*> records_in(sampling::Log& log) {
  std::vector<Record*> records;
  const std::uint64_t end = std::min(log.used.load(), sampling::Log::capacity);
  for (std::uint64_t at = 0; at + sizeof(Record) <= end;) {
    Record* record = log.record_at(at);
    at += sizeof(Record) + record->word_count * sizeof(std::uint64_t);
    if (at > end || record->kind == sampling::Kind::unfinished) break;
    records.push_back(record);
  }
  return records;
}

}  // namespace

/// The bytes of src/sampler, which the build embeds.
std::string_view sampler_library();

Sampler::Sampler(ProcessScope scope)
    : file_(""), memory_(file_, sizeof(sampling::Log) + sampling::Log::capacity) {
  new (memory_.start()) sampling::Log{.is_whole = scope == ProcessScope::whole};
}

void Sampler::attach(os::Process& process) const {
  static const os::MemoryFile library(sampler_library());
  os::Variables& variables = process.variables;
  os::preload(variables, library.path(), os::Position::first);
  variables[sampling::log_variable] = file_.path();
}

std::vector<Sample> Sampler::samples(const std::vector<fs::path>& originals) const {
  sampling::Log& log = *static_cast<sampling::Log*>(memory_.start());
  const std::vector<Record*> records = records_in(log);
  std::map<std::uint32_t, Modules> programs;
  for (Record* record : records) {
    if (record->kind == sampling::Kind::module)
      programs[record->program].add({record->words(), record->word_count}, originals);
  }
  // If a command runs several programs, most only wait for another, whose time is already sampled.
  const bool keeps_waiting = !log.is_whole || log.programs == 1;
  std::vector<Sample> samples;
  for (Record* record : records) {
    if (record->kind == sampling::Kind::module || record->word_count == 0) continue;
    Sample& sample = samples.emplace_back(
        Sample{record->benchmark, record->pass, record->kind == sampling::Kind::helper_sample,
               record->running_seconds, keeps_waiting ? record->waiting_seconds : 0});
    for (const std::uint64_t address :
         std::span(record->words(), record->word_count) | std::views::reverse)
      sample.stack.push_back(programs[record->program].locate(address));
  }
  return samples;
}

}  // namespace benched
