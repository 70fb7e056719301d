find_package(Catch2 REQUIRED)
include(Catch)

add_subdirectory(fixtures)
if(CMAKE_CROSSCOMPILING)
  include(Emulated.cmake)
  return()
endif()

add_library(fuzz_targets STATIC fuzz/targets.cpp)
target_include_directories(fuzz_targets PUBLIC . PRIVATE ../src)
target_link_libraries(fuzz_targets PUBLIC benched_experiment benched_forge benched_setup)
target_compile_definitions(fuzz_targets PRIVATE BENCHED_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/fuzzer.cpp)
target_link_libraries(fuzzer PRIVATE fuzz_targets -fsanitize=fuzzer)

file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp support/*.cpp)
add_executable(benched_tests ${sources})
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(benched_tests PRIVATE .)
target_link_libraries(benched_tests PRIVATE benched_cli fuzz_targets Catch2::Catch2 pugixml::pugixml)
# Optimizing the tests would only double their build time.
target_compile_options(benched_tests PRIVATE -O0)
target_compile_definitions(benched_tests PRIVATE
  BENCHED_PROGRAM="$<TARGET_FILE:benched>"
  BENCHED_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  BENCHED_BUILD_DIR="${PROJECT_BINARY_DIR}"
  BENCHED_WEB=$<IF:$<BOOL:${BENCHED_WEB}>,true,false>
  BENCHED_CATCH_MAJOR=${Catch2_VERSION_MAJOR})
if(BENCHED_SANITIZE)
  target_sources(benched_tests PRIVATE ../src/sanitizer_settings.cpp)
endif()
add_dependencies(benched_tests benched fixtures)
# The sanitize preset leaves out the tests with the label slow.
set(skips SKIP_REGULAR_EXPRESSION "SKIPPED, it needs")
catch_discover_tests(benched_tests TEST_SPEC "~[slow]" PROPERTIES ${skips})
catch_discover_tests(benched_tests TEST_SPEC "[slow]" PROPERTIES ${skips} LABELS slow)
set(slow_scripts adoption: browser: containers: install: history: "counts: (gate|loops|truth|uncounted)"
  "limits: surroundings" "loop: (faults|pin|rechecks|sizes|variants)" "placements: (builds|verdicts)"
  "projects: (bazel|building|git|once|switches)" "rounds: shapes")
list(JOIN slow_scripts | slow_scripts)

file(GLOB scripts CONFIGURE_DEPENDS */*.test.js)
if(NOT "$CACHE{CPACK_GENERATOR}" MATCHES DEB)
  list(FILTER scripts EXCLUDE REGEX /deb.test.js)
endif()
if(NOT BENCHED_WEB)
  # Each of these starts from an HTML report.
  list(FILTER scripts EXCLUDE REGEX "/(browser/[^/]*|adoption/pipelines)\\.test\\.js$")
endif()
find_program(NODE node)
set(runner ${NODE})
if(NOT NODE)
  set(runner sh -c [[test -n "$CI" && echo CI lacks node && exit 1 || echo SKIPPED, it needs node]])
endif()
set(environment TEST_PROGRAM=$<TARGET_FILE:benched> TEST_SANITIZED=${BENCHED_SANITIZE}
  TEST_WEB=$<IF:$<BOOL:${BENCHED_WEB}>,ON,OFF>)
foreach(file IN LISTS scripts)
  string(REGEX REPLACE ".*/(.*)/(.*)\\.test\\.js" "\\1: \\2" name ${file})
  add_test(NAME ${name} COMMAND ${runner} ${file})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" ${skips})
  if(name MATCHES "^(${slow_scripts})")
    set_tests_properties(${name} PROPERTIES LABELS slow)
  endif()
endforeach()
# An emulated machine is slow, so that test starts first.
set_tests_properties("containers: engine" PROPERTIES TIMEOUT 900 COST 1000)
