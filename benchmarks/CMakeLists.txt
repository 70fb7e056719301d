add_custom_target(benchmarks)

# No test needs these, so only `./dev demo` and `./dev measure` build them.
function(add_benchmark_program name)
  add_executable(${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(${name} PRIVATE ${ARGN})
  add_dependencies(benchmarks ${name})
endfunction()

# benched's own suite.
add_benchmark_program(bench_benched benched_analysis benchmark::benchmark_main)

# The measurements behind docs/methods/performance.md, and what they measure.
add_benchmark_program(workloads benchmark::benchmark)
add_benchmark_program(overhead benched_store)
target_compile_definitions(overhead PRIVATE
  BENCHED_PROGRAM="$<TARGET_FILE:benched>" WORKLOADS_PROGRAM="$<TARGET_FILE:workloads>")

add_benchmark_program(transfer benched_os)
target_compile_definitions(transfer PRIVATE BENCHED_PROGRAM="$<TARGET_FILE:benched>")

add_benchmark_program(reference_store benched_store benched_formats)
add_benchmark_program(scale benched_os benched_stats)
target_compile_definitions(scale PRIVATE BENCHED_PROGRAM="$<TARGET_FILE:benched>"
  REFERENCE_STORE_PROGRAM="$<TARGET_FILE:reference_store>")

# What the measurements of the gates in docs/methods/accuracy.md run.
add_benchmark_program(kernels benchmark::benchmark)

# What the measurement of `explain` runs. Tests use them too.
foreach(name slowdowns slowdowns-slow stalls stalls-slow)
  string(REGEX MATCH "^[a-z]+" source ${name})
  add_executable(${name} ${source}.cpp)
  target_link_libraries(${name} PRIVATE benchmark::benchmark_main)
  # Valgrind 3.19 cannot read clang's usual debug information.
  target_compile_options(${name} PRIVATE -O2 -gdwarf-4)
  add_dependencies(benchmarks ${name})
endforeach()
target_compile_definitions(slowdowns-slow PRIVATE SLOW)
target_compile_definitions(stalls-slow PRIVATE SLOW)

# The measurements behind its figures for `changes` and `bisect`.
add_benchmark_program(detection benched_trend)
add_benchmark_program(bisection benched_model benched_os)
target_compile_definitions(bisection PRIVATE BENCHED_PROGRAM="$<TARGET_FILE:benched>")
