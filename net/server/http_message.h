#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "net/compression.h"

namespace trimtab::net {

class Peer;

struct Header {
  /// In lower case.
  std::string_view name;
  std::string_view value;
};

/// Valid only during the call to the handler.
struct Request {
  std::string_view method;
  /// Still percent-encoded, like the query.
  std::string_view path;
  std::string_view query;
  std::vector<Header> headers;
  bool version_1_1 = true;
  bool keep_alive = false;
  /// Null without TLS.
  Peer* peer = nullptr;

  /// GET or HEAD.
  bool only_reads() const;
};

/// Appends about `piece_size` bytes of a body to a text, and says whether more are to come.
using BodySource = std::function<bool(std::string&)>;
inline constexpr std::size_t piece_size = std::size_t{256} * 1024;

struct Response {
  unsigned status = 200;
  /// A constant.
  std::string_view content_type;
  std::string body;
  /// If set, `body` is only the first piece.
  BodySource rest;
  /// Stands for the large thing that `rest` keeps in memory, and that other responses may share.
  const void* made_from = nullptr;
  /// That the body already has.
  Compression compression = Compression::none;
};

/// Goes on with the body of `start`. A long one then never lies whole in memory, and holds up no other
/// client.
Response in_pieces(Response start, BodySource source);
Response text_response(unsigned status, std::string body);
Response json_response(unsigned status, std::string body);

/// To be called once, on the server's loop, during the handler's call or later.
using Responder = std::function<void(Response)>;
using Handler = std::function<void(const Request&, Responder)>;

}  // namespace trimtab::net
