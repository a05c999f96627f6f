#include "replay/score/report.h"

#include "core/text.h"
#include "render/html.h"
#include "replay/score/episodes.h"
#include "replay/score/summary.h"

namespace trimtab::replay {
namespace {

using render::escape;

std::string section(std::string_view title, const Figures& figures) {
  return fmt::format("<h2>{}</h2>\n{}<p>{}</p>\n", escape(title),
                     render::text_table(figures.rows(), "figures"), escape(join(figures.sentences(), " ")));
}

std::string chart(const Findings& findings, const Period& period) {
  using Look = render::Chart::Look;
  render::Chart chart{.title = findings.pool ? "Units of capacity" : "Replicas",
                      .from = period.first,
                      .to = period.time_of(period.cycles),
                      .lines = {{"demand", Look::load, &findings.demand}},
                      .marks = findings.marks};
  if (findings.actual) {
    chart.lines.push_back({"actual", Look::current, &findings.actual->replicas});
  }
  if (findings.hpa) {
    chart.lines.push_back({"stock HPA", Look::hpa, &findings.hpa->replicas});
  }
  for (std::size_t index = 0; index < findings.variants.size(); ++index) {
    chart.lines.push_back({"replicas of " + findings.pool->variants[index].target.name, Look::variant,
                           &findings.variants[index].replicas});
  }
  chart.lines.push_back({"ready", Look::ready, &findings.ready});
  chart.lines.push_back({"policy", Look::desired, &findings.policy.replicas});
  for (const Episode& episode : findings.episodes) {
    chart.shortfalls.emplace_back(episode.start, episode.start + episode.length);
  }
  return fmt::format("<div class=\"charts\">{}{}</div>\n", render::chart_html(chart),
                     worst_episodes_html(findings.episodes));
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
  main += targets + "<h2>Assumptions</h2>\n<ul>";
  for (const std::string& assumption : assumptions(replay)) {
    main += fmt::format("<li>{}</li>\n", escape(assumption));
  }
  return render::html_document("Trimtab replay", main + "</ul>\n", render::chart_scripts());
}

}  // namespace trimtab::replay
