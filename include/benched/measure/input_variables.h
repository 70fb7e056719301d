#pragma once

/// How benched talks to the library in src/inputs.
namespace benched::inputs {

/// Names a file that gets a line for each thing that the process reads: an absolute path, `$` and a
/// variable's name, or `unknown`.
inline constexpr const char* log_variable = "BENCHED_INPUTS_LOG";
/// Paths, one a line: each file, and then the one to use in its place.
inline constexpr const char* substitutes_variable = "BENCHED_INPUTS_SUBSTITUTES";

/// The line for a process that has connected to a socket, opened an existing file to update it, or
/// read more things than the log has room for.
inline constexpr const char* unknown = "?";

/// A process that starts a program writes the first of these and its file name, and the program
/// answers with the second. One that does not answer, such as a static one, was not watched.
inline constexpr const char* starting = ">";
inline constexpr const char* started = "<";

}  // namespace benched::inputs
