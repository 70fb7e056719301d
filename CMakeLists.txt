cmake_minimum_required(VERSION 3.24)
project(benched VERSION 0.3.0 LANGUAGES CXX
  DESCRIPTION "Runs Google Benchmark executables, keeps their history and gates on it")

option(BENCHED_TESTS "Build the tests and benched's own benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(BENCHED_WEB "Build the HTML report, which needs Node.js" ON)
option(BENCHED_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(BENCHED_FUZZ "Build the libFuzzer targets too, which needs Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# Each module is one unit, so that its headers are compiled once.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

find_package(Boost CONFIG REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libgit2 REQUIRED IMPORTED_TARGET libgit2>=1.5)
pkg_check_modules(elfutils REQUIRED IMPORTED_TARGET libelf libdw)
pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
# Debian describes this library to pkg-config only, and conda-forge to CMake only.
find_package(httplib CONFIG QUIET)
if(NOT httplib_FOUND)
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  add_library(httplib::httplib ALIAS PkgConfig::httplib)
endif()

include(cmake/Modules.cmake)

# From the bottom row up: a module may use only those on earlier rows.
benched_row(base)
benched_row(stats os)
benched_row(model config)
benched_row(store formats project)
benched_row(query plugins checkout)
benched_row(measure analysis)
benched_row(pairing trend)
benched_row(render export forge)
benched_row(workflow)
benched_row(experiment setup)
benched_row(cli)

target_link_libraries(benched_base PUBLIC fmt::fmt Threads::Threads
  PRIVATE OpenSSL::Crypto PkgConfig::libdeflate PkgConfig::utf8proc ZLIB::ZLIB)
target_link_libraries(benched_stats PRIVATE Boost::headers)
target_link_libraries(benched_os PRIVATE PkgConfig::libgit2 PkgConfig::elfutils)
target_link_libraries(benched_model PUBLIC nlohmann_json::nlohmann_json PRIVATE simdjson::simdjson)
target_link_libraries(benched_config PRIVATE tomlplusplus::tomlplusplus)
target_link_libraries(benched_formats PRIVATE pugixml::pugixml)
target_link_libraries(benched_project PRIVATE pugixml::pugixml)
target_link_libraries(benched_render PRIVATE pugixml::pugixml httplib::httplib)
target_link_libraries(benched_experiment PRIVATE LibArchive::LibArchive)
target_link_libraries(benched_cli PRIVATE CLI11::CLI11 spdlog::spdlog)
# At -O2, GCC vectorizes only loops of a known length.
target_compile_options(benched_export PRIVATE -ftree-vectorize)
target_compile_definitions(benched_base PRIVATE BENCHED_VERSION="${PROJECT_VERSION}")

include(cmake/Probe.cmake)
include(cmake/Monitor.cmake)
include(cmake/Web.cmake)

set(pipelines ${PROJECT_SOURCE_DIR}/assets/pipelines)
benched_embed(setup
  github_template ${pipelines}/github.yml
  github_install_template ${pipelines}/github-install.yml
  github_prepare_template ${pipelines}/github-prepare.yml
  github_keep_builds_template ${pipelines}/github-keep-builds.yml
  github_publish_template ${pipelines}/github-publish.yml
  github_comment_template ${pipelines}/github-comment.yml
  gitlab_template ${pipelines}/gitlab.yml
  archive_install_script ${pipelines}/install-archive.sh
  commit_install_script ${pipelines}/install-commit.sh)

set(commit_source ${PROJECT_BINARY_DIR}/source_commit.cpp)
add_custom_target(benched_commit BYPRODUCTS ${commit_source} COMMENT "Noting the commit" VERBATIM
  COMMAND ${CMAKE_COMMAND} -Doutput=${commit_source} -P ${PROJECT_SOURCE_DIR}/cmake/Commit.cmake)
target_sources(benched_cli PRIVATE ${commit_source})
set_source_files_properties(${commit_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(benched_cli benched_commit)

add_executable(benched src/main.cpp)
target_link_libraries(benched PRIVATE benched_cli)
if(BENCHED_SANITIZE)
  target_sources(benched PRIVATE src/sanitizer_settings.cpp)
endif()

# For a project that builds benched as part of itself, as FetchContent does.
add_executable(benched::benched ALIAS benched)
include(assets/cmake/BenchedAddBenchmarks.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
  include(cmake/Package.cmake)
endif()

if(BENCHED_TESTS)
  find_package(benchmark REQUIRED)
  enable_testing()
  add_subdirectory(benchmarks)
  add_subdirectory(tests)
endif()
