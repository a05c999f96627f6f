#include "exporter/web/page_routes.h"

#include <algorithm>

#include "core/number.h"
#include "net/url.h"
#include "render/page/list_page.h"
#include "render/page/target_page.h"

namespace trimtab::exporter {
namespace {

constexpr std::string_view html_type = "text/html; charset=utf-8";

/// What the query string of `/` asks for.
class PageAddress {
 public:
  explicit PageAddress(std::string_view query) : query_(query) {}

  /// Empty if it is not given.
  std::string text(std::string_view name) const { return net::query_parameter(query_, name).value_or(""); }

  template <DescribedEnum Enum>
  std::optional<Enum> choice(std::string_view name) const {
    const auto found = std::ranges::find(enum_names<Enum>, text(name));
    return found != enum_names<Enum>.end()
               ? std::optional(static_cast<Enum>(found - enum_names<Enum>.begin()))
               : std::nullopt;
  }

  bool is_pool() const { return !text("pool").empty(); }
  /// Its name is empty for the list.
  TargetId target() const { return {text("namespace"), text(is_pool() ? "pool" : "name")}; }

  const rules::Decision* find_in(const rules::Snapshot& snapshot) const {
    return is_pool() ? snapshot.find_pool(target()) : snapshot.find(target());
  }

  render::Listing listing() const {
    const std::string page = text("page");
    std::string_view digits = page;
    return {{text("search"), text("namespace"), choice<render::ListedState>("state")},
            take_number<std::size_t>(digits).value_or(1)};
  }

 private:
  std::string_view query_;
};

}  // namespace

net::Response page_response(std::string_view query, const SnapshotStore& snapshots, Instant now) {
  const PageAddress address(query);
  const auto snapshot = snapshots.snapshot();
  const render::DaemonState daemon = snapshots.daemon_state(now);
  const std::vector<render::Notice> notices = render::notices(daemon, *snapshot);
  const TargetId target = address.target();
  if (target.name.empty()) {
    return {200, html_type,
            render::list_page(*snapshot, *snapshots.index_of(snapshot), address.listing(), notices)};
  }
  const rules::Decision* decision = address.find_in(*snapshot);
  if (decision == nullptr) {
    const std::string message =
        fmt::format("There is no {} {}.", address.is_pool() ? "pool" : "target", target.path());
    return {404, html_type, render::missing_page(message, notices)};
  }
  if (!address.text("chart").empty() && !address.choice<render::Span>("chart")) {
    return net::text_response(400, "`chart` must be hour, day or week\n");
  }
  return {200, html_type,
          render::target_page({*decision, snapshots.changes().of(target, address.is_pool()), daemon.sources,
                               address.choice<render::Span>("span").value_or(render::Span::hour)},
                              notices)};
}

std::optional<ChartRequest> chart_request(const net::Request& request, const SnapshotStore& snapshots) {
  const PageAddress address(request.query);
  const auto span =
      request.only_reads() && request.path == "/" ? address.choice<render::Span>("chart") : std::nullopt;
  const auto snapshot = span ? snapshots.snapshot() : nullptr;
  const rules::Decision* decision = snapshot ? address.find_in(*snapshot) : nullptr;
  if (decision == nullptr) {
    return std::nullopt;
  }
  return ChartRequest{std::make_shared<const rules::Decision>(*decision), *span};
}

net::Response chart_response(const ChartRequest& request, const render::Timeline* timeline,
                             const SnapshotStore& snapshots) {
  if (timeline == nullptr) {
    return net::text_response(503, "too many charts are waiting to be read\n");
  }
  const rules::Decision& decision = *request.decision;
  return {200, html_type,
          render::timeline_html(decision, *timeline,
                                snapshots.changes().of(decision.target, decision.is_pool()))};
}

}  // namespace trimtab::exporter
