#pragma once

#include <map>
#include <random>

#include "benched/pairing/fresh_copies.h"
#include "benched/pairing/matching.h"
#include "benched/project/link_command.h"

/// Links the programs and libraries of two sides anew, with padding that moves their code.
namespace benched {

class Relinker {
 public:
  /// `copies` has base's and then head's. All arguments must outlive the relinker.
  Relinker(const Sides& sides, std::array<FreshCopies, 2>& copies, Sink& sink);

  /// Whether the two sides run files that differ. Equal files have the same layout, and need no
  /// placements.
  bool differ(const MatchedBenchmark& match) { return !plan_of(match).differing.empty(); }
  /// Why the files that differ cannot be relinked, or empty if they can. The first call links each
  /// of them, to check that the same code comes out. It would not from a stale build folder.
  const std::string& obstacle(const MatchedBenchmark& match);
  /// Relinks both sides of `matches` with new padding, and has the fresh copies made from the
  /// results until the next call. `number` picks the offset in a cache line, so that a set of four
  /// placements covers all four offsets.
  void place(const Matches& matches, std::size_t number);
  /// From now on, the copies are of the files as they were built.
  void restore();

 private:
  struct SideFile {
    std::size_t side;
    fs::path file;
  };
  struct Plan {
    std::vector<SideFile> differing;
    std::optional<std::string> obstacle;
  };

  Plan& plan_of(const MatchedBenchmark& match);
  /// Finds and tests the file's link command. Returns why it cannot be used, or empty if it can.
  std::string learn_link(const SideFile& own);
  void compile_sources(LinkCommand& link);
  [[nodiscard]] Strings with_padding(const LinkCommand& link, const fs::path& file,
                                     std::size_t number, const fs::path& folder) const;
  [[nodiscard]] os::Process process_for(const LinkCommand& link, Strings words,
                                        const fs::path& output) const;

  const Sides* sides_;
  std::array<FreshCopies, 2>* copies_;
  Sink* sink_;
  os::TemporaryFolder scratch_;
  /// One for each side, since both link at the same time.
  std::array<os::Launcher, 2> launchers_;
  std::map<std::array<const Target*, 2>, Plan> plans_;
  std::map<fs::path, LinkCommand> links_;
  std::size_t objects_ = 0;
  std::mt19937 random_{std::random_device()()};
  /// Decides the padding of the current placement.
  std::mt19937::result_type seed_ = 0;
};

}  // namespace benched
