#include "net/client/http_client.h"

#include <algorithm>

#include "core/text.h"
#include "core/version.h"

namespace trimtab::net {

std::string_view ClientRequest::method_in_effect() const {
  if (!method.empty()) {
    return method;
  }
  return body ? "POST" : "GET";
}

const std::string& user_agent() {
  static const std::string agent = fmt::format("trimtab/{}", version());
  return agent;
}

ClientRequest form_post(std::string url, const Parameters& form) {
  return {.url = std::move(url), .headers = {form_content_type}, .body = encode_parameters(form)};
}

bool has_header(std::span<const std::string> headers, std::string_view name) {
  return std::ranges::any_of(headers, [&](std::string_view header) {
    return header.size() > name.size() && header[name.size()] == ':' &&
           std::ranges::equal(header.substr(0, name.size()), name, {}, lower_case_letter, lower_case_letter);
  });
}

void add_headers(ClientRequest& request, const std::vector<std::string>& headers) {
  const std::size_t own = request.headers.size();
  for (const std::string_view header : headers) {
    if (!has_header(std::span(request.headers).first(own), header.substr(0, header.find(':')))) {
      request.headers.emplace_back(header);
    }
  }
}

Result<std::string> clean_token(std::string_view token) {
  token = trim(token);
  if (token.empty() ||
      !std::ranges::all_of(token, [](char letter) { return letter > ' ' && letter <= '~'; })) {
    return fail("the token is empty, or is more than one word");
  }
  return std::string(token);
}

TransferFailure TransferFailure::timed_out(Duration timeout) {
  return {Kind::no_answer, "no complete response within " + format_duration(timeout)};
}

}  // namespace trimtab::net
