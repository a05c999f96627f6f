find_package(Boost 1.81 REQUIRED COMPONENTS json)
find_package(CLI11 REQUIRED)
find_package(CURL 7.87 REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(simdjson REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(tl-expected REQUIRED)
find_package(yaml-cpp REQUIRED)

# prometheus-cpp's CMake package drags in civetweb, which only its unused HTTP server needs.
find_package(PkgConfig REQUIRED)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)

# Debian's cctz has neither a CMake package nor a pkg-config file.
find_library(cctz_library cctz REQUIRED)
find_path(cctz_headers cctz/time_zone.h REQUIRED)
add_library(cctz::cctz UNKNOWN IMPORTED)
set_target_properties(cctz::cctz PROPERTIES
  IMPORTED_LOCATION ${cctz_library} INTERFACE_INCLUDE_DIRECTORIES ${cctz_headers})
