#pragma once

#include <vector>

#include "benched/os/process.h"

/// Finds the shared libraries of a program.
namespace benched::os {

/// The real paths of the shared libraries that a process would load, as the dynamic loader resolves
/// them with that process's variables and working directory. None of the program's code runs.
std::vector<fs::path> loaded_libraries(Launcher& launcher, const Process& process);

}  // namespace benched::os
