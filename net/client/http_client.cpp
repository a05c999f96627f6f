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

void add_headers(ClientRequest& request, const std::vector<std::string>& headers) {
  const auto name_of = [](std::string_view header) { return header.substr(0, header.find(':')); };
  const auto own = std::ssize(request.headers);
  for (const std::string& header : headers) {
    if (std::none_of(request.headers.begin(), request.headers.begin() + own, [&](const std::string& other) {
          return std::ranges::equal(name_of(header), name_of(other), {}, lower_case_letter,
                                    lower_case_letter);
        })) {
      request.headers.push_back(header);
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
