find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json)
find_package(CLI11 REQUIRED)
find_package(CURL 7.87 REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(tl-expected REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)

# prometheus-cpp's CMake package drags in civetweb, which only its unused HTTP server needs.
find_package(PkgConfig REQUIRED)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(snappy REQUIRED IMPORTED_TARGET snappy)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)

# For a library that has neither a CMake package nor a pkg-config file in Debian.
function(import_library name header)
  find_library(${name}_library ${name} REQUIRED)
  find_path(${name}_headers ${header} REQUIRED)
  add_library(${name}::${name} UNKNOWN IMPORTED)
  set_target_properties(${name}::${name} PROPERTIES
    IMPORTED_LOCATION ${${name}_library} INTERFACE_INCLUDE_DIRECTORIES ${${name}_headers})
endfunction()
import_library(cctz cctz/time_zone.h)
import_library(csv csv.h)

find_path(protozero_headers protozero/pbf_writer.hpp REQUIRED)
find_path(dygraphs_folder dygraph.min.js PATHS /usr/share/javascript/dygraphs REQUIRED)
find_file(dygraphs_licence NAMES LICENSE.txt copyright
  PATHS ${dygraphs_folder} ${dygraphs_folder}/.. /usr/share/doc/libjs-dygraphs NO_DEFAULT_PATH REQUIRED)
