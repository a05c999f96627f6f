#include "net/server/http_message.h"

#include <utility>

namespace trimtab::net {

bool Request::only_reads() const {
  return method == "GET" || method == "HEAD";
}

Response in_pieces(Response start, BodySource source) {
  if (source(start.body)) {
    start.rest = std::move(source);
  }
  return start;
}

Response text_response(unsigned status, std::string body) {
  return {status, "text/plain; charset=utf-8", std::move(body)};
}

Response json_response(unsigned status, std::string body) {
  return {status, "application/json", std::move(body) + '\n'};
}

}  // namespace trimtab::net
