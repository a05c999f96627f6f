#include <algorithm>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/explain_at_command.h"
#include "core/text.h"
#include "net/client/http_client.h"
#include "net/url.h"
#include "render/json_replies.h"

namespace trimtab::cli {
namespace {

constexpr std::size_t largest_answer = 512 * mebibyte;

net::TransferResult get(std::string url) {
  net::EventLoop loop;
  net::HttpClient http(loop);
  net::TransferResult answer;
  const auto transfer =
      http.send({.url = std::move(url), .size_limit = largest_answer}, [&](net::TransferResult result) {
        answer = std::move(result);
        loop.stop();
      });
  loop.run();
  return answer;
}

Result<std::string> fetch(const std::string& base, const std::string& path, bool as_json) {
  net::TransferResult answer =
      get(fmt::format("{}/api/v1/targets{}{}", base, path, as_json ? "" : "?format=text"));
  if (!answer) {
    return fail("cannot reach Trimtab at {}: {}. Is it running? --url names another address", base,
                answer.error().message);
  }
  if (answer->status == 200 &&
      (as_json ? render::is_targets_json(answer->body) : answer->content_type.starts_with("text/plain"))) {
    return std::move(answer->body);
  }
  return fail("{}", render::read_error(answer->body)
                        .value_or(fmt::format("{} does not answer as Trimtab does (HTTP {}, {})", base,
                                              answer->status, quote(answer->content_type))));
}

Exit show(const Inquiry& inquiry, const std::string& path) {
  const auto base = net::parse_base_url(inquiry.url);
  if (!base) {
    complain("--url: " + base.error().message);
    return Exit::usage;
  }
  const auto body = fetch(*base, path, inquiry.format == "json");
  if (!body) {
    complain(body.error().message);
    return Exit::failure;
  }
  print(*body);
  return Exit::success;
}

/// On standard error, since scripts read the table. An older daemon has no such route.
void show_notices(const std::string& base) {
  const net::TransferResult answer = get(base + "/api/v1/notices?format=text");
  if (answer && answer->status == 200 && !answer->body.empty()) {
    for (const std::string_view line : split(trim(answer->body), '\n')) {
      complain(line);
    }
  }
}

}  // namespace

Exit status(const Inquiry& inquiry) {
  const Exit exit = show(inquiry, "");
  if (exit == Exit::success && inquiry.format != "json") {
    show_notices(*net::parse_base_url(inquiry.url));
  }
  return exit;
}

Exit explain(const Inquiry& inquiry, std::string_view target, const PastTime& past,
             const ConfigPaths& paths) {
  const std::vector<std::string_view> parts = split(target, '/');
  if (parts.empty() || parts.size() > 2 || std::ranges::any_of(parts, &std::string_view::empty)) {
    complain(quote(target) + " is not of the form NAMESPACE/NAME");
    return Exit::usage;
  }
  const TargetId id{std::string(parts.size() == 2 ? parts.front() : "default"), std::string(parts.back())};
  return past.at
             ? explain_at(paths, id, past, inquiry.format == "json")
             : show(inquiry, fmt::format("/{}/{}", percent_encode(id.name_space), percent_encode(id.name)));
}

}  // namespace trimtab::cli
