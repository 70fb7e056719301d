# Builds the libraries that benched preloads into programs, and embeds them in benched. They make two
# sides take turns, count under Callgrind, sample, and watch what a benchmark reads.
foreach(name turns probe sampler inputs)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  add_library(benched_${name} MODULE ${sources})
  set_target_properties(benched_${name} PROPERTIES CXX_VISIBILITY_PRESET hidden UNITY_BUILD OFF)
  # The probe's instructions are a part of the counts, so the build type must not change them.
  # Without -fno-builtin, the compiler would turn its calloc into a call to calloc.
  target_compile_options(benched_${name} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
    -O2 -g0 -fno-exceptions -fno-rtti -fno-builtin -fno-sanitize=all)
  target_link_options(benched_${name} PRIVATE -s -fno-sanitize=all -Wl,--as-needed,-z,now)
  target_link_libraries(benched_${name} PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
  target_include_directories(benched_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
endforeach()
# With an unwinder of its own, a signal's handler waits for no lock that the program's may hold.
target_link_options(benched_sampler PRIVATE -static-libgcc)
benched_embed(measure
  probe_library $<TARGET_FILE:benched_probe>
  sampler_library $<TARGET_FILE:benched_sampler>
  inputs_library $<TARGET_FILE:benched_inputs>
  turns_library $<TARGET_FILE:benched_turns>)
