#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "net/client/reply_body.h"

namespace trimtab::net {

/// Reads the HTTP/1.1 reply to one request from the bytes of a connection.
class ReplyReader {
 public:
  /// The most that the head, or one chunk's framing or the trailers, can have.
  static constexpr std::size_t head_limit = std::size_t{100} * 1024;

  explicit ReplyReader(ReplyBody& body);
  ~ReplyReader();

  /// None while more is to come.
  std::optional<TransferResult> add(std::string_view bytes);
  /// The connection has ended.
  TransferResult end();
  /// After a whole reply: whether the connection can carry another.
  bool leaves_connection_usable() const;

 private:
  class Parser;

  ReplyBody& body_;
  std::unique_ptr<Parser> parser_;
  /// What the parser could not take yet.
  std::string unread_;
};

/// From the values of the headers `Date` and `Retry-After`.
std::optional<WallTime> parse_http_date(std::string_view text);
Duration parse_retry_after(std::string_view text);

}  // namespace trimtab::net
