# Bundles assets/web and embeds it in the program. npm works in the build tree, so the sources may be
# read-only.
set(web_sources ${PROJECT_SOURCE_DIR}/assets/web)
set(web_build ${PROJECT_BINARY_DIR}/web)
file(MAKE_DIRECTORY ${web_build})
set(web_script "")

if(BENCHED_WEB)
  find_program(NPM npm)
  if(NOT NPM)
    message(FATAL_ERROR "The HTML report needs Node.js and npm; -DBENCHED_WEB=OFF builds without it")
  endif()
  set(manifests ${web_sources}/package.json ${web_sources}/package-lock.json)
  add_custom_command(OUTPUT ${web_build}/installed
    COMMAND ${CMAKE_COMMAND} -E copy ${manifests} .
    COMMAND ${NPM} ci --omit=dev --ignore-scripts --no-audit --no-fund --loglevel=error
    COMMAND ${CMAKE_COMMAND} -E touch installed
    DEPENDS ${manifests} WORKING_DIRECTORY ${web_build} COMMENT "Installing npm packages" VERBATIM)

  set(web_script ${web_build}/benched.js)
  file(GLOB_RECURSE component CONFIGURE_DEPENDS ${web_sources}/src/*)
  add_custom_command(OUTPUT ${web_script}
    COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${web_build}/node_modules
      ${web_build}/node_modules/.bin/esbuild ${web_sources}/src/main.ts --bundle --minify --format=iife
      --target=es2022 --loader:.css=text --legal-comments=eof --log-level=warning
      --outfile=${web_script}
    DEPENDS ${web_build}/installed ${component} COMMENT "Bundling the report component" VERBATIM)
endif()

set(embed ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
add_custom_command(OUTPUT ${web_build}/web_assets.cpp
  COMMAND ${CMAKE_COMMAND} -Dweb_script=${web_script} -Dweb_style=${web_sources}/benched.css
    -Dweb_page=${web_sources}/index.html -Dweb_experiment_page=${web_sources}/comparison.html
    -Doutput=${web_build}/web_assets.cpp -P ${embed}
  DEPENDS ${embed} ${web_script} ${web_sources}/benched.css ${web_sources}/index.html
    ${web_sources}/comparison.html VERBATIM)
target_sources(benched_render PRIVATE ${web_build}/web_assets.cpp)
set_source_files_properties(${web_build}/web_assets.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
