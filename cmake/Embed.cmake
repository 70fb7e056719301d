# Writes the functions of src/render/web_assets.h to `output`. Each variable names a file, or is empty.
set(code "#include <string_view>\nnamespace benched {\n")
foreach(name web_script web_style web_page web_experiment_page)
  set(hex "")
  if(${name})
    file(READ ${${name}} hex HEX)
  endif()
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  string(APPEND code "std::string_view ${name}() {\n  static constexpr char bytes[] = {${bytes}0};\n"
    "  return {bytes, sizeof(bytes) - 1};\n}\n")
endforeach()
file(WRITE ${output} "${code}}\n")
