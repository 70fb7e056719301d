#pragma once

/// What the preloaded library does with each input. Nothing here allocates or changes `errno`.
namespace benched::inputs {

/// Writes the line to the log, unless this process has done so before.
void note(const char* start, const char* rest = "");

void note_folder_change();

/// For a file that is about to be read or started. Returns its substitute, or else notes it and
/// returns `path`. A relative one starts at the open `folder`.
const char* use_file(int folder, const char* path);

/// The same without the note.
const char* substitute_for(int folder, const char* path);

/// For a library that the loader is to search for.
const char* substitute_named(const char* name);

}  // namespace benched::inputs
