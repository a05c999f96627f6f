#pragma once

#include <cstdint>
#include <string_view>

#include <boost/beast/http/basic_parser.hpp>

namespace trimtab::net {

/// Beast's parser of one request or reply, ignoring whatever its subclass does not ask for. Beast's own
/// subclasses take a trailer for a header, and throw at a long one.
template <bool IsRequest>
class HttpParser : public boost::beast::http::basic_parser<IsRequest> {
 protected:
  using Text = boost::beast::string_view;
  using ErrorCode = boost::beast::error_code;

  /// Takes what it can from the start of `input`, and gives how much that was.
  std::size_t put_some(std::string_view input, ErrorCode& error) {
    // Beast asserts that it has five bytes of the last chunk, though it does not wait for them.
    if (input.size() <
        (this->is_header_done() && this->chunked() ? std::string_view("0\r\n\r\n").size() : 1)) {
      error = boost::beast::http::error::need_more;
      return 0;
    }
    return this->put(boost::asio::buffer(input), error);
  }

 private:
  // NOLINTBEGIN(readability-named-parameter)
  void on_request_impl(boost::beast::http::verb, Text, Text, int, ErrorCode&) override {}
  void on_response_impl(int, Text, int, ErrorCode&) override {}
  void on_header_impl(ErrorCode&) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>&, ErrorCode&) override {}
  std::size_t on_body_impl(Text body, ErrorCode&) override { return body.size(); }
  void on_chunk_header_impl(std::uint64_t, Text, ErrorCode&) override {}
  std::size_t on_chunk_body_impl(std::uint64_t, Text body, ErrorCode& error) override {
    return on_body_impl(body, error);
  }
  void on_finish_impl(ErrorCode&) override {}
  // NOLINTEND(readability-named-parameter)
};

}  // namespace trimtab::net
