#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace trimtab::net {

class Peer;

struct Header {
  /// In lower case.
  std::string name;
  std::string_view value;
};

/// Valid only during the call to the handler.
struct Request {
  std::string_view method;
  /// Still percent-encoded, like the query.
  std::string_view path;
  std::string_view query;
  std::vector<Header> headers;
  /// Null without TLS.
  Peer* peer = nullptr;

  /// GET or HEAD.
  bool only_reads() const;
};

struct Response {
  unsigned status = 200;
  /// A constant.
  std::string_view content_type;
  std::string body;
};

Response text_response(unsigned status, std::string body);
Response json_response(unsigned status, std::string body);

/// To be called once, on the server's loop, during the handler's call or later.
using Responder = std::function<void(Response)>;
using Handler = std::function<void(const Request&, Responder)>;

}  // namespace trimtab::net
