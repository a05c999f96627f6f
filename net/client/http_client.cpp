#include "net/client/http_client.h"

#include <algorithm>

#include "core/text.h"

namespace trimtab::net {

Result<std::string> clean_token(std::string_view token) {
  token = trim(token);
  if (token.empty() ||
      !std::ranges::all_of(token, [](char letter) { return letter > ' ' && letter <= '~'; })) {
    return fail("the token is empty, or is more than one word");
  }
  return std::string(token);
}

TransferFailure TransferFailure::timed_out(Duration timeout) {
  return {Kind::no_answer, "no whole answer within " + format_duration(timeout)};
}

}  // namespace trimtab::net
