# Writes a source file that defines each NAME as a std::string_view with the text of its FILE.
function(trimtab_embed output header namespace) # NAME FILE...
  set(source "#include \"${header}\"\n")
  set(pairs ${ARGN})
  while(pairs)
    list(POP_FRONT pairs name file)
    file(READ ${file} text)
    # A source map would be a second file to load.
    string(REGEX REPLACE "\n/[/*]# sourceMappingURL=.*" "" text "${text}")
    string(APPEND source "constexpr std::string_view ${namespace}::${name} = R\"embedded(${text})embedded\";\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endwhile()
  file(WRITE ${output}.new "${source}")
  file(COPY_FILE ${output}.new ${output} ONLY_IF_DIFFERENT)
endfunction()
