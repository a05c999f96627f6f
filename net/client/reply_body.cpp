#include "net/client/reply_body.h"

#include <algorithm>

namespace trimtab::net {
namespace {

/// For all the replies that one client is receiving. Small ones do not suffer for the large.
constexpr std::size_t largest_total = 256 * mebibyte;
constexpr std::size_t always_affordable = mebibyte;
/// A little less than a connection gives at a time.
constexpr std::size_t worth_reading_early = std::size_t{12} * 1024;

}  // namespace

Result<void> ReplyBody::add(std::string_view data, int status) {
  Result<void> added = append(data, status);
  if (!added) {
    clear();
  }
  return added;
}

void ReplyBody::clear() {
  std::string().swap(text_);
  count(0);
}

// libcurl's own limit works only where the length is announced.
Result<void> ReplyBody::append(std::string_view data, int status) {
  count(counted_ + data.size());
  if (counted_ > request_.size_limit) {
    return fail("the reply is larger than {} MiB", request_.size_limit / mebibyte);
  }
  if (counted_ > always_affordable && total_ > std::max(largest_total, request_.size_limit)) {
    return fail("the replies that are coming in add up to more than {} MiB", largest_total / mebibyte);
  }
  try {
    text_ += data;
    if (reads_early_ && status == 200 && text_.size() >= worth_reading_early) {
      reads_early_ = request_.read_early(text_);
    }
  } catch (const std::bad_alloc&) {
    return fail("there is not enough memory to receive the reply");
  }
  return {};
}

std::optional<std::string> ReplyBody::take_lines() {
  const std::size_t end = text_.rfind('\n');
  if (end == std::string::npos) {
    return std::nullopt;
  }
  std::string lines = text_.substr(0, end);
  text_.erase(0, end + 1);
  count(text_.size());
  return lines;
}

void ReplyBody::move_into(ClientResponse& response) {
  response.was_read_early = text_.size() < counted_;
  response.body = std::exchange(text_, {});
  count(0);
}

}  // namespace trimtab::net
