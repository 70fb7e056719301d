#include "benched/os/libraries.h"

#include "benched/os/binary.h"

namespace benched::os {

std::vector<fs::path> loaded_libraries(Launcher& launcher, const Process& process) {
  const fs::path program = real_path(process.arguments.at(0));
  const auto binary = Binary::open(program);
  if (!binary || binary->interpreter().empty()) return {};
  Process loader = process;
  loader.arguments = {binary->interpreter(), "--list", program};
  loader.wrapper.clear();
  loader.output = Output::capture;
  std::vector<fs::path> libraries;
  // "\tNAME => PATH (ADDRESS)", or "\tPATH (ADDRESS)" for one that was asked for by its path.
  for (const std::string& line : split_lines(launcher.run(loader).output)) {
    const std::size_t arrow = line.find(" => ");
    const std::size_t start = arrow == std::string::npos ? 0 : arrow + 4;
    const fs::path path =
        process.working_directory / trim(line.substr(start, line.rfind(" (0x") - start));
    // The kernel's own library is no file, and on arm64 it may have no name either.
    if (os::exists(path) && !is_folder(path)) libraries.push_back(real_path(path));
  }
  return libraries;
}

void preload(Variables& variables, const fs::path& library, Position position) {
  std::string& list = variables["LD_PRELOAD"];
  list = join_known(position == Position::first ? Strings{library, list} : Strings{list, library},
                    ":");
}

void override_libraries(Variables& variables, const std::vector<fs::path>& libraries,
                        Override method) {
  if (libraries.empty()) return;
  const bool preloads = method == Override::preload;
  std::string& list = variables[preloads ? "LD_PRELOAD" : "LD_LIBRARY_PATH"];
  Strings entries = split(list, ':');
  for (const fs::path& library : libraries) {
    const std::string place = preloads ? library : library.parent_path();
    std::erase_if(entries, [&](const std::string& entry) {
      return entry == place || (preloads && fs::path(entry).filename() == library.filename());
    });
    entries.insert(preloads ? entries.end() : entries.begin(), place);
  }
  list = join_known(entries, ":");
}

}  // namespace benched::os
