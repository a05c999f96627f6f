#include "render/page/readings_table.h"

#include <fmt/core.h>

#include "core/text.h"
#include "render/explanation.h"
#include "render/html.h"

namespace trimtab::render {
namespace {

std::string verdict_cell(const rules::Reading& reading, WallTime now) {
  if (!reading.is_fault()) {
    return std::string(name(reading.status));
  }
  const WallTime since = reading.faulty_since;
  return fmt::format(
      R"(<span class="state {}">{}</span> <small>since <time>{}</time>, for {}</small>)",
      reading.status == rules::ReadingStatus::faulty ? "open" : "suspect", name(reading.status),
      format_rfc3339(since),
      format_duration(std::chrono::floor<std::chrono::seconds>(std::max(now - since, Duration()))));
}

/// A query with a series for each of many targets opens as a table, since its graph could take minutes.
std::string prometheus_link(const rules::Query& query, const SourceState& source) {
  return fmt::format(
      R"(<a href="{}/graph?g0.expr={}&amp;g0.tab={}&amp;g0.range_input=1h" rel="noreferrer">Open in Prometheus</a>)",
      escape(source.url), percent_encode(query.promql), query.grouping.each ? 1 : 0);
}

std::string query_html(const rules::Query& query, std::string_view lead, const SourceStates& sources) {
  std::string html = fmt::format("<code>{}</code>", escape(query.promql));
  if (const auto source = sources.find(query.source); source != sources.end()) {
    html += fmt::format(" <small>{} the source <b>{}</b>. {}</small>", lead, escape(source->second.key),
                        prometheus_link(query, source->second));
  }
  return html;
}

std::string query_cell(const rules::Decision& decision, const rules::Reading& reading,
                       const SourceStates& sources) {
  const rules::Query* query = decision.query_of(reading.name);
  if (query == nullptr) {
    return decision.is_pool() ? "<small>From its variants.</small>"
                              : "<small>From the Kubernetes API.</small>";
  }
  const rules::Query* fallback = decision.query_of(reading.name, rules::QueryUse::fallback);
  return query_html(*query, "From", sources) +
         (fallback != nullptr ? query_html(*fallback, "Its fallback, from", sources) : "");
}

}  // namespace

std::string readings_table(const rules::Decision& decision, const SourceStates& sources) {
  std::vector<Row> rows{{"Reading", "Verdict", "Value", "Query"}};
  decision.for_each_reading([&](const auto& reading) {
    rows.push_back({escape(reading.name), verdict_cell(reading, decision.time.wall),
                    escape(reading_detail(decision, reading)), query_cell(decision, reading, sources)});
  });
  return html_table(rows, "readings stacked");
}

}  // namespace trimtab::render
