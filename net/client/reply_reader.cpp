#include "net/client/reply_reader.h"

#include <algorithm>
#include <ctime>

#include <curl/curl.h>

#include "core/number.h"
#include "net/http_parser.h"

namespace trimtab::net {
namespace {

namespace http = boost::beast::http;
using boost::beast::error_code;

constexpr std::int64_t longest_retry_seconds = 60;

tl::unexpected<TransferFailure> broken_reply(std::string_view why) {
  return tl::unexpected(TransferFailure{TransferFailure::Kind::no_answer, std::string(why)});
}

}  // namespace

std::optional<WallTime> parse_http_date(std::string_view text) {
  // It is the same for all the replies of one second.
  thread_local std::string last_text;
  thread_local std::time_t seconds = -1;
  if (text != last_text) {
    last_text = text;
    seconds = curl_getdate(last_text.c_str(), nullptr);
  }
  return seconds > 0 ? std::optional(WallTime(std::chrono::seconds(seconds))) : std::nullopt;
}

Duration parse_retry_after(std::string_view text) {
  std::int64_t seconds = parse_number<std::int64_t>(text).value_or(0);
  if (const auto date = seconds == 0 && !text.empty() ? parse_http_date(text) : std::nullopt) {
    seconds = std::chrono::system_clock::to_time_t(*date) - std::time(nullptr);
  }
  return std::chrono::seconds(std::clamp<std::int64_t>(seconds, 0, longest_retry_seconds));
}

class ReplyReader::Parser : public HttpParser<false> {
 public:
  explicit Parser(ReplyBody& body) : body_(body) {
    header_limit(head_limit);
    body_limit(boost::none);
  }

  /// Takes what it can from the start of `input`.
  error_code take(std::string_view& input) {
    error_code error;
    while (!error && !is_done()) {
      input.remove_prefix(put_some(input, error));
    }
    return error;
  }

  bool is_interim() const { return is_done() && response_.status / 100 == 1; }

  TransferResult result(error_code error) {
    if (refusal_) {
      return tl::unexpected(TransferFailure{TransferFailure::Kind::too_large, refusal_->message});
    }
    if (error) {
      return broken_reply("the reply is not valid HTTP: " + error.message());
    }
    body_.move_into(response_);
    return std::move(response_);
  }

 private:
  void on_response_impl(int status, Text /*reason*/, int /*version*/, ErrorCode& /*error*/) override {
    response_.status = status;
  }

  void on_field_impl(http::field field, Text /*name*/, Text value, ErrorCode& /*error*/) override {
    if (is_header_done()) {
      return;
    }
    if (field == http::field::content_type) {
      response_.content_type = value;
    } else if (field == http::field::date) {
      response_.date = parse_http_date(value);
    } else if (field == http::field::retry_after) {
      response_.retry_after = parse_retry_after(value);
    }
  }

  std::size_t on_body_impl(Text data, ErrorCode& error) override {
    if (auto added = body_.add(data, response_.status); !added) {
      refusal_ = std::move(added.error());
      error = http::error::body_limit;
    }
    return data.size();
  }

  ReplyBody& body_;
  ClientResponse response_;
  std::optional<Error> refusal_;
};

ReplyReader::ReplyReader(ReplyBody& body) : body_(body), parser_(std::make_unique<Parser>(body)) {}

ReplyReader::~ReplyReader() = default;

std::optional<TransferResult> ReplyReader::add(std::string_view bytes) {
  std::string_view input = unread_.empty() ? bytes : std::string_view(unread_.append(bytes));
  error_code error = parser_->take(input);
  while (!error && parser_->is_interim()) {
    parser_ = std::make_unique<Parser>(body_);
    error = parser_->take(input);
  }
  unread_ = std::string(input);
  if (error != http::error::need_more) {
    return parser_->result(error);
  }
  return unread_.size() > head_limit ? std::optional(parser_->result(http::error::header_limit))
                                     : std::nullopt;
}

TransferResult ReplyReader::end() {
  if (!parser_->is_header_done() || parser_->chunked()) {
    return broken_reply("the connection was closed before the reply was complete");
  }
  const auto remaining = parser_->content_length_remaining();
  return remaining
             ? broken_reply(fmt::format("the connection was closed with {} bytes remaining", *remaining))
             : parser_->result({});
}

bool ReplyReader::leaves_connection_usable() const {
  return parser_->is_done() && parser_->keep_alive() && unread_.empty();
}

}  // namespace trimtab::net
