#include "replay/score/report.h"

#include <algorithm>

#include "core/text.h"
#include "render/html.h"
#include "replay/score/summary.h"

namespace trimtab::replay {
namespace {

using render::escape;

std::string section(std::string_view title, const Figures& figures) {
  std::vector<render::Row> rows = figures.rows();
  for (render::Row& row : rows) {
    std::ranges::transform(row, row.begin(), escape);
  }
  return fmt::format("<h2>{}</h2>\n{}<p>{}</p>\n", escape(title), render::html_table(rows, "figures"),
                     escape(join(figures.sentences(), " ")));
}

std::string chart(const Findings& findings, const Period& period) {
  render::Chart chart{
      period.first, period.time_of(period.cycles), {{"demand", findings.demand}}, findings.marks};
  if (findings.actual) {
    chart.lines.push_back({"actual", findings.actual->replicas});
  }
  if (findings.hpa) {
    chart.lines.push_back({"stock HPA", findings.hpa->replicas});
  }
  for (std::size_t index = 0; index < findings.variants.size(); ++index) {
    chart.lines.push_back(
        {"replicas of " + findings.pool->variants[index].target.name, findings.variants[index].replicas});
  }
  chart.lines.push_back({"ready", findings.ready});
  chart.lines.push_back({"policy", findings.policy.replicas});
  return render::chart_html(chart);
}

}  // namespace

std::string report(const Replay& replay) {
  std::string targets;
  for (const auto& [target, comparison] : replay.targets) {
    targets += section(target.path(), Figures::of(comparison.findings())) +
               chart(comparison.findings(), replay.period);
  }
  for (const auto& [pool, comparison] : replay.pools) {
    targets +=
        section("The pool " + pool.path() + ", in units of capacity", Figures::of(comparison.findings())) +
        chart(comparison.findings(), replay.period);
  }
  std::string main =
      fmt::format("<h1>Trimtab replay</h1>\n<p>{}</p>\n", escape(period_sentence(replay.period)));
  if (replay.targets.size() > 1) {
    main += section(fmt::format("All {} targets", replay.targets.size()), Figures::of_all(replay));
  }
  main += targets + "<h2>What this rests on</h2>\n<ul>";
  for (const std::string& assumption : assumptions(replay)) {
    main += fmt::format("<li>{}</li>\n", escape(assumption));
  }
  return render::html_document("Trimtab replay", main + "</ul>\n", render::chart_scripts());
}

}  // namespace trimtab::replay
