# Builds the library that goes into programs under Callgrind, and embeds it in benched.
file(GLOB probe_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/probe/*.cpp)
add_library(benched_probe MODULE ${probe_sources})
set_target_properties(benched_probe PROPERTIES CXX_VISIBILITY_PRESET hidden UNITY_BUILD OFF)
# Its instructions are a part of the counts, so the build type must not change them. Without
# -fno-builtin, the compiler would turn its calloc into a call to calloc.
target_compile_options(benched_probe PRIVATE
  -Wall -Wextra -O2 -g0 -fno-exceptions -fno-rtti -fno-builtin -fno-sanitize=all)
target_link_options(benched_probe PRIVATE -s -fno-sanitize=all -Wl,--as-needed,-z,now)
target_link_libraries(benched_probe PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
benched_embed(measure probe_library $<TARGET_FILE:benched_probe>)
