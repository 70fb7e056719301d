#pragma once

/// What the preloaded library does with each input. Nothing here allocates or changes `errno`.
namespace benched::inputs {

/// Writes the line to the log, unless this process has done so before.
void note(const char* start, const char* rest = "");

void note_folder_change();

/// For a file that is about to be read or started. Returns its substitute, or else notes it and
/// returns `path`. A relative one starts at the open `folder`.
const char* use_file(int folder, const char* path);

/// Like `use_file`, but notes nothing.
const char* substitute_for(int folder, const char* path);

/// The substitute with that file name, or else `name`. For a library or program that is searched
/// for.
const char* substitute_named(const char* name);

}  // namespace benched::inputs
