# Bundles assets/web and embeds it in the program. npm works in the build tree, so the sources may be
# read-only.
set(web_sources ${PROJECT_SOURCE_DIR}/assets/web)
set(web_build ${PROJECT_BINARY_DIR}/web)
file(MAKE_DIRECTORY ${web_build})
set(main_script "")
set(explanation_script "")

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

  file(GLOB_RECURSE component CONFIGURE_DEPENDS ${web_sources}/src/*)
  foreach(entry main explanation)
    set(${entry}_script ${web_build}/${entry}.js)
    add_custom_command(OUTPUT ${${entry}_script}
      COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${web_build}/node_modules
        ${web_build}/node_modules/.bin/esbuild ${web_sources}/src/${entry}.ts --bundle --minify
        --format=iife --target=es2022 --loader:.css=text --legal-comments=eof --log-level=warning
        --outfile=${${entry}_script}
      DEPENDS ${web_build}/installed ${component} COMMENT "Bundling ${entry}.ts" VERBATIM)
  endforeach()
endif()

benched_embed(render
  web_script "${main_script}"
  web_style ${web_sources}/benched.css
  web_head ${web_sources}/head.html
  web_page ${web_sources}/index.html
  web_experiment_page ${web_sources}/comparison.html
  web_explanation_script "${explanation_script}"
  web_explanation_page ${web_sources}/explanation.html)
