add_library(trimtab_options INTERFACE)
target_include_directories(trimtab_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(trimtab_options INTERFACE _GLIBCXX_ASSERTIONS)
target_compile_options(trimtab_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wnon-virtual-dtor -Wold-style-cast
  # Designated initializers leave out members on purpose.
  -Wno-missing-field-initializers
  # GCC 12 reports impossible overlaps inside std::string (GCC bug 105329).
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
  # In a unity build, GCC takes each source file for a header.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
  # Clang 19 blames us for what GCC 12's std::stable_sort uses.
  $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
  -fstack-protector-strong
  $<$<BOOL:${TRIMTAB_WERROR}>:-Werror>)

if(TRIMTAB_SANITIZE)
  # The vptr check opens a pipe, and so reports falsely in a process that has run out of descriptors.
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize=vptr -fno-sanitize-recover=all)
  target_compile_options(trimtab_options INTERFACE ${sanitizers} -gline-tables-only)
  target_link_options(trimtab_options INTERFACE ${sanitizers})
endif()

# Compiles the sources of each folder as one unit, since most of a small file's time goes on its headers.
# File-local names therefore have to differ within a folder.
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    if(NOT IS_ABSOLUTE ${source})
      cmake_path(GET source PARENT_PATH folder)
      string(MAKE_C_IDENTIFIER "in/${folder}" group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# One library for one folder, linked as trimtab::NAME. The simulations spend their time in a HOT one, which
# parses nothing: under the sanitizers it is optimised, and does not guide the fuzzers.
function(trimtab_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "HOT" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(trimtab_${name} STATIC ${module_SOURCES})
  add_library(trimtab::${name} ALIAS trimtab_${name})
  compile_by_folder(trimtab_${name})
  target_link_libraries(trimtab_${name} PUBLIC trimtab_options ${module_PUBLIC} PRIVATE ${module_PRIVATE})
  if(TRIMTAB_SANITIZE AND module_HOT)
    target_compile_options(trimtab_${name} PRIVATE -O1)
  elseif(TRIMTAB_SANITIZE)
    target_compile_options(trimtab_${name} PRIVATE -fsanitize=fuzzer-no-link)
  endif()
endfunction()
