add_library(trimtab_options INTERFACE)
target_include_directories(trimtab_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(trimtab_options INTERFACE _GLIBCXX_ASSERTIONS)
target_compile_options(trimtab_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wnon-virtual-dtor -Wold-style-cast
  # Designated initializers leave out members on purpose.
  -Wno-missing-field-initializers
  # GCC 12 reports impossible overlaps inside std::string (GCC bug 105329).
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
  -fstack-protector-strong
  $<$<BOOL:${TRIMTAB_WERROR}>:-Werror>)

# One library for one folder, linked as trimtab::NAME.
function(trimtab_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(trimtab_${name} STATIC ${module_SOURCES})
  add_library(trimtab::${name} ALIAS trimtab_${name})
  target_link_libraries(trimtab_${name} PUBLIC trimtab_options ${module_PUBLIC} PRIVATE ${module_PRIVATE})
endfunction()
