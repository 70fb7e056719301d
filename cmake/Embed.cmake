# Writes a function to `output` for each of `names`, which gives the bytes of the file in the variable of
# that name. Without a file, it gives none.
set(code "#include <string_view>\nnamespace benched {\n")
foreach(name IN LISTS names)
  set(hex "")
  if(${name})
    file(READ ${${name}} hex HEX)
  endif()
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  string(APPEND code "std::string_view ${name}() {\n  static constexpr char bytes[] = {${bytes}0};\n"
    "  return {bytes, sizeof(bytes) - 1};\n}\n")
endforeach()
file(WRITE ${output} "${code}}\n")
