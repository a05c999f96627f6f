#pragma once

#include <string>
#include <string_view>

#include "net/client/http_client.h"

namespace trimtab::net {

/// The body of a reply as it arrives, held to its request's limit and to that of all of a client's replies.
class ReplyBody {
 public:
  /// `total` has the bytes of all the client's replies. Both have to outlive this.
  ReplyBody(const ClientRequest& request, std::size_t& total) : request_(request), total_(total) {}
  ~ReplyBody() { count(0); }
  ReplyBody(const ReplyBody&) = delete;
  ReplyBody& operator=(const ReplyBody&) = delete;

  /// After a refusal it is empty.
  Result<void> add(std::string_view data, int status);
  /// The complete lines, without the end of the last. None if there is none.
  std::optional<std::string> take_lines();
  void move_into(ClientResponse& response);
  void clear();

 private:
  Result<void> append(std::string_view data, int status);
  void count(std::size_t bytes) { total_ += bytes - std::exchange(counted_, bytes); }

  const ClientRequest& request_;
  std::size_t& total_;
  std::size_t counted_ = 0;
  std::string text_;
  bool reads_early_ = request_.read_early != nullptr;
};

}  // namespace trimtab::net
