cmake_minimum_required(VERSION 3.25)
project(trimtab VERSION 0.1.0 LANGUAGES CXX)

option(TRIMTAB_TESTS "Build the unit tests" OFF)
option(TRIMTAB_WERROR "Treat warnings as errors" OFF)
option(TRIMTAB_PRECOMPILE "Precompile the common headers" OFF)
option(TRIMTAB_SANITIZE "With Clang: AddressSanitizer, UBSan, and the fuzzers among the tests" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/module.cmake)

set(folders core breaker rules config net query kube render exporter replay daemon cli)
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()

include(cmake/install.cmake)

if(TRIMTAB_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()

if(TRIMTAB_PRECOMPILE)
  include(cmake/precompile.cmake)
endif()
