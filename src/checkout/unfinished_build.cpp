#include "unfinished_build.h"

#include <fstream>

#include "benched/checkout/build.h"
#include "benched/checkout/freshness.h"
#include "benched/os/file_changes.h"
#include "benched/project/sources.h"

namespace benched {
namespace {

/// It is there while a build runs, dates from its start, and lists its folders.
fs::path mark_of(const Config& config) { return config.project_cache() / "unfinished"; }

/// Whole or in part. A linker writes the start of its file last.
bool is_compiler_output(const fs::path& file) {
  std::string start(4, '\0');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return !is_code(file) && contains(Strings{"\177ELF", "!<ar", std::string(4, '\0')}, start);
}

/// With an old date, a build tool makes a file again, and nothing is lost if it does not.
void outdate_files(const fs::path& mark) {
  const os::FileTime start = os::write_time(mark);
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::years(30);
  for (const std::string& folder : split_lines(os::read_or_empty(mark))) {
    for (const fs::path& file : os::files_below(folder, [](const auto&) { return true; })) {
      std::error_code not_ours;
      if (os::write_time(file) >= start && is_compiler_output(file))
        fs::last_write_time(file, long_ago, not_ours);
    }
  }
}

}  // namespace

bool has_unfinished_build(const Config& config) { return os::exists(mark_of(config)); }

void build_to_the_end(const Config& config, const std::vector<fs::path>& folders,
                      const std::function<void()>& build) {
  const fs::path mark = mark_of(config);
  outdate_files(mark);
  os::create_folders(mark.parent_path());
  os::write_file(mark, join({folders.begin(), folders.end()}, "\n"));
  try {
    build();
  } catch (const BuildFailure&) {
    os::remove_file(mark);
    throw;
  }
  os::remove_file(mark);
}

}  // namespace benched
