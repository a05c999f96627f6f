#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

#include "net/server/http_message.h"

namespace trimtab::net {

/// Finds the requests in the bytes of one connection. Bodies and trailers are read and dropped.
class RequestReader {
 public:
  /// The API server forwards a user's groups as headers, and some users have hundreds.
  static constexpr std::size_t header_limit = std::size_t{60} * 1024;
  /// As it is sent, with the framing of its chunks and its trailers.
  static constexpr std::size_t body_limit = std::size_t{64} * 1024;

  RequestReader();
  ~RequestReader();

  void add(std::string_view bytes) { input_ += bytes; }
  bool has_input() const { return !input_.empty(); }
  /// Null while more bytes are needed. A request lasts until the next call. A refusal is the last word.
  tl::expected<Request*, Response> next();

 private:
  class Parser;

  std::string input_;
  std::unique_ptr<std::optional<Parser>> parser_;
};

}  // namespace trimtab::net
