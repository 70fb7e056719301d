// Compiled in, since the tests give benched an environment of their own.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the sanitizers' names

// The usual exit code is 1, which a test would take for a failed gate. Tests preload a library.
// Undefined behaviour traps, and handle_sigill prints its stack.
extern "C" const char* __asan_default_options() {
  return "exitcode=99:verify_asan_link_order=0:handle_sigill=1";
}

// libgit2 keeps a few compiled patterns until the process ends.
extern "C" const char* __lsan_default_suppressions() { return "leak:libpcre2\n"; }
extern "C" const char* __lsan_default_options() { return "print_suppressions=0"; }

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
