include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR})

# The .tar.gz has its libraries in lib/benched. RPATH, unlike RUNPATH, finds theirs too, and is not
# overridden by an LD_LIBRARY_PATH that was meant for the benchmarks.
set_target_properties(benched PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib/benched" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
target_link_options(benched PRIVATE LINKER:--disable-new-dtags)
install(TARGETS benched)

function(install_output_of file destination)
  set(output ${PROJECT_BINARY_DIR}/generated/${file})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
  add_custom_command(OUTPUT ${output} COMMAND benched ${ARGN} > ${output} DEPENDS benched)
  target_sources(benched_manuals PRIVATE ${output})
  install(FILES ${output} DESTINATION ${destination})
endfunction()

add_custom_target(benched_manuals ALL)
install_output_of(benched.1 ${CMAKE_INSTALL_MANDIR}/man1 manpage)
install_output_of(benched ${data}/bash-completion/completions completion bash)
install_output_of(_benched ${data}/zsh/site-functions completion zsh)
install_output_of(benched.fish ${data}/fish/vendor_completions.d completion fish)

configure_package_config_file(assets/cmake/benchedConfig.cmake.in generated/benchedConfig.cmake
  INSTALL_DESTINATION ${data}/cmake/benched PATH_VARS CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(generated/benchedConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES assets/cmake/BenchedAddBenchmarks.cmake
  ${PROJECT_BINARY_DIR}/generated/benchedConfig.cmake
  ${PROJECT_BINARY_DIR}/generated/benchedConfigVersion.cmake DESTINATION ${data}/cmake/benched)

install(DIRECTORY assets/schema assets/sphinx DESTINATION ${data}/benched
  PATTERN __pycache__ EXCLUDE PATTERN .* EXCLUDE)
install(FILES LICENSE README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
