#pragma once

#include <string>
#include <utility>

#include <fmt/core.h>
#include <tl/expected.hpp>

namespace trimtab {

struct Error {
  std::string message;
};

template <typename Value>
using Result = tl::expected<Value, Error>;

template <typename... Arguments>
tl::unexpected<Error> fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  return tl::unexpected(Error{fmt::format(format, std::forward<Arguments>(arguments)...)});
}

/// Passes on the error of a result of another type.
template <typename Value, typename Failure>
tl::unexpected<Failure> forward_error(const tl::expected<Value, Failure>& result) {
  return tl::unexpected(result.error());
}

}  // namespace trimtab
