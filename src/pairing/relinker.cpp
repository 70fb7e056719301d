// An edit moves the code that follows it, and the new addresses alone can change a loop's speed. To
// tell that from a real change, both sides are linked again with an object of padding before each
// input. Each such layout is a *placement*. A real change shows in all placements, while the effect
// of one lucky or unlucky layout averages out.
//
// This assumes that the build's link command still gives the code that was measured, and that the
// linker lays out its inputs in the order given. `learn_link` checks both. Functions within one
// object file keep their distances, so effects of those are not ruled out.
#include "benched/pairing/relinker.h"

#include "benched/os/binary.h"
#include "benched/os/code_file.h"
#include "benched/os/pad_object.h"
#include "benched/stats/shift.h"

namespace benched {
namespace {

bool is_source(const std::string& word) {
  return !word.starts_with('-') &&
         contains(Strings{".c", ".cc", ".cpp", ".cxx", ".C"}, fs::path(word).extension().native());
}

/// Whether the word names an object or a library to link, and is not the value of an option.
bool is_input(const Strings& words, std::size_t at) {
  const std::string& word = words[at];
  const bool is_file = !word.starts_with('-') &&
                       (word.ends_with(".o") || word.ends_with(".a") || word.ends_with(".obj"));
  const std::string& before = words[at - 1];
  return (is_file || word.starts_with("-l")) && before != "-Xlinker" && before != "-include" &&
         before != "-mllvm" &&
         !(before.starts_with("-Wl,") && (before.ends_with("-rpath") || before.ends_with(',')));
}

/// Whether the padding failed to move the first function. A linker puts functions from an ordering
/// file or a profile before all padding, so it is enough to check the first. The C library's
/// start-up code may come earlier still, and is skipped.
bool has_unmoved_code(const fs::path& original, const fs::path& padded) {
  const auto moved = os::CodeFile(padded).layout();
  for (const auto& [place, name] : os::CodeFile(original).layout()) {
    if (!matches_regex("^_[^Z]|^(de)?register_tm_clones$|^(frame_dummy|call_weak_fn)$", name))
      return moved.contains(place) && moved.at(place) == name;
  }
  return false;
}

}  // namespace

Relinker::Relinker(const Sides& sides, std::array<FreshCopies, 2>& copies, Sink& sink)
    : sides_(&sides), copies_(&copies), sink_(&sink) {}

Relinker::Plan& Relinker::plan_of(const MatchedBenchmark& match) {
  const std::array<const Target*, 2> targets{match.sides[0].target, match.sides[1].target};
  const auto [entry, is_new] = plans_.try_emplace(targets);
  Plan& plan = entry->second;
  if (!is_new) return plan;
  std::array<std::map<std::string, fs::path>, 2> by_hash;
  for (const std::size_t side : {0, 1}) {
    for (const fs::path& file : copies_->at(side).files_of(*targets.at(side)))
      by_hash.at(side)[os::hash_file(file)] = file;
  }
  for (const std::size_t side : {0, 1}) {
    for (const auto& [hash, file] : by_hash.at(side)) {
      if (!by_hash.at(1 - side).contains(hash)) plan.differing.push_back({side, file});
    }
  }
  // The target is a script that starts the program, say, or a program that could not be copied.
  if (by_hash[0].empty() || by_hash[1].empty()) {
    plan.differing.push_back({1, targets[1]->file});
    plan.obstacle = fmt::format("benched cannot tell which files {} runs", targets[1]->facts.name);
  }
  return plan;
}

const std::string& Relinker::obstacle(const MatchedBenchmark& match) {
  Plan& plan = plan_of(match);
  if (plan.obstacle) return *plan.obstacle;
  std::string& obstacle = plan.obstacle.emplace();
  for (const SideFile& own : plan.differing) {
    if (obstacle.empty() && !links_.contains(own.file)) obstacle = learn_link(own);
  }
  return obstacle;
}

std::string Relinker::learn_link(const SideFile& own) {
  if (sides_->base.restored)
    return "a pin keeps no objects to link; `benched ab REVISION` does that";
  const std::optional<BuiltCheckout>& built = (own.side == 0 ? sides_->base : sides_->head).built;
  const std::string title =
      fmt::format("{} of {}", own.file.filename().string(), own.side == 0 ? "base" : "head");
  auto link = find_link_command(own.file, built ? built->link_records() : "", launchers_[0]);
  if (!link)
    return fmt::format("no CMake, Meson, Bazel or Make build says how {} was linked", title);
  sink_->progress({.current = "linking " + title});
  try {
    compile_sources(*link);
    link->words.emplace_back("-Wl,--strip-debug");
    const fs::path output = scratch_.path() / "unmoved";
    const os::Outcome outcome = launchers_[0].run(process_for(*link, link->words, output));
    if (!outcome.succeeded())
      return fmt::format("linking {} again failed: {}", title,
                         split_lines(outcome.complaint() + "\n").front());
    if (os::hash_of_code(output) != os::hash_of_code(own.file))
      return fmt::format("linking {} again gives other code; is its build up to date?", title);
    const fs::path padded = scratch_.path() / "padded";
    launchers_[0].run(
        process_for(*link, with_padding(*link, own.file, 1, scratch_.path()), padded));
    if (has_unmoved_code(output, padded))
      return fmt::format(
          "the linker keeps functions of {} in their place, as with an ordering file", title);
  } catch (const Error& error) {
    return error.what();
  }
  links_[own.file] = std::move(*link);
  return {};
}

/// For a command that compiles and links in one step: compiles its sources once, and puts the
/// objects in their place, so that each placement only has to link.
void Relinker::compile_sources(LinkCommand& link) {
  Strings flags = link.words;
  std::erase_if(flags, is_source);
  for (std::string& word : link.words) {
    if (!is_source(word)) continue;
    Strings words = flags;
    words.insert(words.end(), {"-w", "-c", word});
    const fs::path folder = scratch_.path() / std::to_string(++objects_);
    os::create_folders(folder);
    word = folder / fs::path(word).filename().concat(".o");
    // A failure shows when it is linked.
    launchers_[0].run(process_for(link, words, word));
  }
}

os::Process Relinker::process_for(const LinkCommand& link, Strings words,
                                  const fs::path& output) const {
  words.insert(words.end(), {"-o", output});
  os::Process process = os::with_words({.working_directory = link.folder}, std::move(words));
  process.variables["TMPDIR"] = scratch_.path();
  return process;
}

Strings Relinker::with_padding(const LinkCommand& link, const fs::path& file, std::size_t number,
                               const fs::path& folder) const {
  const Strings& words = link.words;
  const std::size_t offset = number % stats::set_size * os::fetch_block / stats::set_size;
  Strings padded{words.front()};
  // An input of the same name gets the same padding on both sides. So code that has not changed
  // lies at the same place in its page, and what that place does to its speed cancels.
  const auto pad = [&](const fs::path& input) {
    std::mt19937 random(seed_ + std::hash<std::string>()(input.filename()));
    const auto length = [&] { return os::block_offset(random()) + offset; };
    padded.push_back(folder / fmt::format("{}.o", padded.size()));
    os::write_file(padded.back(), os::pad_object(file, {length(), length()}));
  };
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (is_input(words, i)) pad(words[i]);
    padded.push_back(words[i]);
  }
  // Some linkers put the code of link-time optimization last.
  pad("");
  return padded;
}

void Relinker::restore() {
  for (FreshCopies& copies : *copies_) copies.substitute({});
}

void Relinker::place(const Matches& matches, std::size_t number) {
  seed_ = random_();
  std::array<std::vector<SideFile>, 2> files;
  for (const MatchedBenchmark* match : matches) {
    for (const SideFile& own : plan_of(*match).differing) {
      if (std::ranges::count(files.at(own.side), own.file, &SideFile::file) == 0)
        files.at(own.side).push_back(own);
    }
  }
  std::array<std::map<fs::path, fs::path>, 2> outputs;
  for (std::size_t i = 0; i < std::max(files[0].size(), files[1].size()); ++i) {
    for (const std::size_t side : {0, 1}) {
      if (i >= files.at(side).size()) continue;
      const SideFile& own = files.at(side)[i];
      const fs::path folder = scratch_.path() / fmt::format("{}-{}", side, i);
      os::create_folders(folder);
      const fs::path& output = outputs.at(side)[own.file] = folder / own.file.filename();
      launchers_.at(side).start(
          process_for(links_.at(own.file),
                      with_padding(links_.at(own.file), own.file, number, folder), output));
    }
    std::string failure;
    for (const std::size_t side : {0, 1}) {
      if (i >= files.at(side).size()) continue;
      const os::Outcome outcome = launchers_.at(side).wait({});
      if (!outcome.succeeded()) failure = "the linker " + outcome.explain();
    }
    if (!failure.empty()) throw system_error("{}", failure);
  }
  for (const std::size_t side : {0, 1}) copies_->at(side).substitute(outputs.at(side));
}

}  // namespace benched
