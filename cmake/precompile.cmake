# Precompiles the headers that nearly every unit includes: once for the libraries, and once for the unit tests.
set(common_headers
  <algorithm> <array> <charconv> <chrono> <cmath> <deque> <filesystem> <functional> <map> <memory> <optional>
  <random> <ranges> <set> <span> <string> <unordered_map> <variant> <vector>
  <boost/container/small_vector.hpp> <fmt/core.h> <tl/expected.hpp>)

# A library of its own, since the compiler refuses headers that were precompiled with a macro that a user lacks.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
trimtab_module(headers SOURCES ${PROJECT_BINARY_DIR}/empty.cpp PUBLIC Boost::headers fmt::fmt tl::expected)
target_precompile_headers(trimtab_headers PRIVATE ${common_headers})
set(users ${folders})
if(TRIMTAB_SANITIZE)
  list(REMOVE_ITEM users rules) # It has other options there.
endif()
foreach(folder IN LISTS users)
  target_precompile_headers(trimtab_${folder} REUSE_FROM trimtab_headers)
endforeach()
# Boost.JSON brings these to some of the libraries, and the headers ask for them.
target_compile_definitions(trimtab_options INTERFACE BOOST_CONTAINER_DYN_LINK BOOST_CONTAINER_NO_LIB)

if(TRIMTAB_TESTS)
  target_precompile_headers(unit_tests PRIVATE ${common_headers} <gmock/gmock.h>)
endif()

# Without this, Clang refuses one that comes from ccache, for the age of its sources.
target_compile_options(trimtab_options INTERFACE "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
