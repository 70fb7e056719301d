#pragma once

#include <vector>

#include "benched/os/process.h"

/// Finds the shared libraries of a program.
namespace benched::os {

/// The real paths of the shared libraries that a process would load, as the dynamic loader resolves
/// them with that process's variables and working directory. None of the program's code runs.
std::vector<fs::path> loaded_libraries(Launcher& launcher, const Process& process);

enum class Position { first, last };

/// Has a process load that library at its start, before or after the others that it preloads.
void preload(Variables& variables, const fs::path& library, Position position);

/// A search path does, unless the program names a folder for its libraries that comes before it.
enum class Override { search_path, preload };

/// Has a process load these in place of any others of their names.
void override_libraries(Variables& variables, const std::vector<fs::path>& libraries,
                        Override method);

}  // namespace benched::os
