#include "net/server/request_reader.h"

#include <algorithm>
#include <array>
#include <memory_resource>

#include "core/text.h"
#include "net/http_parser.h"

namespace trimtab::net {
namespace {

namespace http = boost::beast::http;
using boost::beast::error_code;
using boost::beast::string_view;

tl::unexpected<Response> refusal(error_code error) {
  const unsigned too_large = error == http::error::header_limit ? 431 : 413;
  const bool over_limit = error == http::error::header_limit || error == http::error::body_limit;
  return tl::unexpected(text_response(over_limit ? too_large : 400, error.message() + '\n'));
}

}  // namespace

class RequestReader::Parser : public HttpParser<true> {
 public:
  Parser() {
    header_limit(RequestReader::header_limit);
    body_limit(RequestReader::body_limit);
  }

  /// Takes what it can from the start of `input`. Beast itself sets no limit to chunks' framing and trailers.
  error_code take(std::string& input) {
    error_code error;
    std::string_view rest = input;
    while (!error && !is_done()) {
      const auto too_long = is_header_done() ? http::error::body_limit : http::error::header_limit;
      std::size_t& allowance = is_header_done() ? body_allowance_ : header_allowance_;
      const std::string_view allowed = rest.substr(0, allowance);
      const std::size_t taken = put_some(allowed, error);
      error = error == http::error::need_more && allowed.size() == allowance ? too_long : error;
      allowance -= taken;
      rest.remove_prefix(taken);
    }
    input.erase(0, input.size() - rest.size());
    return error;
  }

  Request& request() { return request_; }

 private:
  template <typename Change = std::identity>
  std::string_view keep(std::string_view text, Change change = {}) {
    char* const copy = static_cast<char*>(texts_.allocate(text.size() + 1, 1));
    std::ranges::transform(text, copy, change);
    return {copy, text.size()};
  }

  void on_request_impl(http::verb /*verb*/, string_view method, string_view target, int version,
                       error_code& /*error*/) override {
    const std::size_t mark = std::min(target.find('?'), target.size());
    request_.method = keep(method);
    request_.path = keep(target.substr(0, mark));
    request_.query = keep(target.substr(std::min(mark + 1, target.size())));
    request_.version_1_1 = version >= 11;
    request_.headers.reserve(16);
  }

  void on_field_impl(http::field /*field*/, string_view name, string_view value,
                     error_code& /*error*/) override {
    if (!is_header_done()) {
      request_.headers.push_back({keep(name, lower_case_letter), keep(value)});
    }
  }

  void on_finish_impl(error_code& /*error*/) override { request_.keep_alive = keep_alive(); }

  std::size_t header_allowance_ = RequestReader::header_limit;
  std::size_t body_allowance_ = RequestReader::body_limit;
  Request request_;
  /// Enough for a request of the HPA's.
  std::array<char, 2048> first_texts_;
  std::pmr::monotonic_buffer_resource texts_{first_texts_.data(), first_texts_.size()};
};

RequestReader::RequestReader() : parser_(std::make_unique<std::optional<Parser>>(std::in_place)) {}

RequestReader::~RequestReader() = default;

tl::expected<Request*, Response> RequestReader::next() {
  Parser& parser = (*parser_)->is_done() ? parser_->emplace() : **parser_;
  const error_code error = parser.take(input_);
  if (error && error != http::error::need_more) {
    return refusal(error);
  }
  return error ? nullptr : &parser.request();
}

}  // namespace trimtab::net
