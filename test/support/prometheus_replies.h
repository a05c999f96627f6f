#pragma once

#include <string>
#include <string_view>

#include <fmt/core.h>

/// Bodies in the format of Prometheus's HTTP API.
namespace trimtab::test {

/// One series without labels.
inline std::string vector_reply(double value) {
  return fmt::format(
      R"({{"status":"success","data":{{"resultType":"vector","result":[{{"metric":{{}},"value":[1767355200,"{}"]}}]}}}})",
      value);
}

inline std::string error_reply(std::string_view type, std::string_view message) {
  return fmt::format(R"({{"status":"error","errorType":"{}","error":"{}"}})", type, message);
}

}  // namespace trimtab::test
