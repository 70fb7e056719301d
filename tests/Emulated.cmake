# The tests of the preset arm64: those of what depends on the CPU, each in an emulated machine.
function(add_emulated_test name pattern)
  string(REPLACE ": " / file ${name})
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/vm/run-arm
    node --test-name-pattern=${pattern} ${CMAKE_CURRENT_SOURCE_DIR}/${file}.test.js)
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 SKIP_REGULAR_EXPRESSION "SKIPPED, it needs")
endfunction()

add_emulated_test("rounds: turns" "^paced: .*(alternate|ordinary)")
add_emulated_test("counts: loops" "on this CPU")
add_emulated_test("explain: sampling" "^an inlined|^waiting")
add_emulated_test("placements: builds" "^Make:")
add_emulated_test("projects: library" "only links")
add_emulated_test("store: release-0.2.0" .)
