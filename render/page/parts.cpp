#include "render/page/parts.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/text.h"
#include "render/html.h"

namespace trimtab::render {

std::string live(std::string_view html) {
  return fmt::format("<section class=\"live\">{}</section>\n", html);
}

std::string page_top(std::string_view subject, const std::vector<Notice>& notices) {
  std::string html;
  for (const Notice& notice : notices) {
    html += fmt::format(R"(<p class="notice{}">{}</p>)", notice.is_warning() ? " warning" : "",
                        escape(notice.message));
  }
  return fmt::format(R"(<h1><a href="?">Trimtab</a>{}{}</h1>)"
                     "\n"
                     R"(<section class="live" id="notices" role="status">{}</section>)"
                     "\n",
                     subject.empty() ? "" : " / ", escape(subject), html);
}

std::string address_of(const rules::Decision& decision) {
  return fmt::format("?namespace={}&amp;{}={}", percent_encode(decision.target.name_space),
                     decision.is_pool() ? "pool" : "name", percent_encode(decision.target.name));
}

std::string link_to(const rules::Decision& decision) {
  return fmt::format(R"(<a href="{}">{}</a>)", address_of(decision), escape(decision.target.path()));
}

std::string state_words(ListedState state) {
  std::string words(name(state));
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string state_badges(ListedStates states) {
  using enum ListedState;
  std::string html;
  for (const ListedState state : {at_maximum, cut_by_budget, pinned, paused, frozen, shadow}) {
    html += states.has(state) ? fmt::format(R"( <span class="state">{}</span>)", state_words(state)) : "";
  }
  return html;
}

std::string breaker_badge(breaker::State state) {
  return fmt::format(R"(<span class="state {0}">{0}</span>)", name(state));
}

Row decisions_heading(std::string first) {
  return {std::move(first), "Current", "Desired", "Breaker", "Why"};
}

Row decision_row(std::string first, const Mark& mark, std::string_view more_badges) {
  return {std::move(first), mark.counts ? std::to_string(mark.counts->current) : "-",
          mark.counts ? std::to_string(mark.counts->desired) : "-", breaker_badge(mark.breaker),
          fmt::format("{} {}", more_badges, escape(mark.sentence))};
}

}  // namespace trimtab::render
