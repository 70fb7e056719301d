add_library(benched_options INTERFACE)
target_compile_options(benched_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
  -Wno-missing-field-initializers
  # GCC 12 reports overlapping copies inside std::string that cannot happen (GCC bug 105329).
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
  # The macros of Catch2 and Google Benchmark use __COUNTER__.
  $<$<CXX_COMPILER_ID:Clang>:-Wno-unknown-warning-option -Wno-c2y-extensions>)
if(BENCHED_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # UBSan's messages would be 16 MB of data, which every process searches for leaks as it ends.
  target_compile_options(benched_options INTERFACE ${sanitizers} -fsanitize-trap=undefined)
  # Otherwise each process starts by relocating the checks' data.
  target_link_options(benched_options INTERFACE ${sanitizers} -no-pie)
  target_compile_definitions(benched_options INTERFACE _GLIBCXX_ASSERTIONS)
endif()
if(BENCHED_FUZZ)
  target_compile_options(benched_options INTERFACE -fsanitize=fuzzer-no-link)
endif()

set(benched_lower_rows benched_options)

# Adds one row of modules. Each gets an include root that holds only its own headers and links only
# to the rows before it, so an include that points up or sideways does not compile.
function(benched_row)
  foreach(module IN LISTS ARGN)
    set(root ${PROJECT_BINARY_DIR}/include/${module})
    file(MAKE_DIRECTORY ${root}/benched)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/benched/${module} ${root}/benched/${module} SYMBOLIC)
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${module}/*.cpp)
    add_library(benched_${module} STATIC ${sources})
    target_include_directories(benched_${module} PUBLIC ${root})
    target_link_libraries(benched_${module} PUBLIC ${benched_lower_rows})
    list(APPEND row benched_${module})
  endforeach()
  set(benched_lower_rows ${row} PARENT_SCOPE)
endfunction()

# Compiles files into a module. After its name come pairs of a function's name and a file, or "".
function(benched_embed module)
  set(script ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  set(output ${PROJECT_BINARY_DIR}/embedded_${module}.cpp)
  foreach(at RANGE 2 ${ARGC} 2)
    math(EXPR before "${at} - 1")
    list(APPEND names ${ARGV${before}})
    list(APPEND files ${ARGV${at}})
    list(APPEND settings -D${ARGV${before}}=${ARGV${at}})
  endforeach()
  add_custom_command(OUTPUT ${output} DEPENDS ${script} ${files} VERBATIM
    COMMAND ${CMAKE_COMMAND} "-Dnames=${names}" ${settings} -Doutput=${output} -P ${script})
  target_sources(benched_${module} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
