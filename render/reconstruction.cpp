#include "render/reconstruction.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.h"
#include "render/columns.h"
#include "render/explanation.h"

namespace trimtab::render {
namespace {

std::string describe_gist(const Gist& gist) {
  return fmt::format("{} ({}{})", gist.desired ? fmt::to_string(*gist.desired) : "no count", gist.reason,
                     gist.breaker ? fmt::format(", breaker {}", name(*gist.breaker)) : "");
}

bool differs(const Publication& published) {
  return !published.agrees().value_or(true);
}

std::string comparison_of(const Publication& published) {
  if (!published.reconstructed) {
    return "which is before the reconstruction begins";
  }
  return differs(published) ? "but the reconstruction has " + describe_gist(*published.reconstructed)
                            : "and the reconstruction agrees";
}

std::string paragraph_of(std::string_view heading, const std::vector<std::string>& sentences) {
  std::vector<Row> rows;
  rows.reserve(sentences.size());
  for (const std::string& sentence : sentences) {
    rows.push_back({sentence});
  }
  return rows.empty() ? "" : fmt::format("\n{}\n{}", heading, columns(std::move(rows), "  "));
}

}  // namespace

Gist Gist::of(const rules::Decision& decision) {
  return {decision.counts ? std::optional(decision.policy->in_units(decision.counts->desired)) : std::nullopt,
          std::string(name(decision.reason())),
          decision.is_pool() ? std::nullopt : std::optional(decision.breaker)};
}

bool Gist::matches(const Gist& other) const {
  return desired == other.desired && reason == other.reason &&
         (!breaker || !other.breaker || breaker == other.breaker);
}

std::string describe_publication(const Publication& published) {
  return fmt::format("{} published {} for the cycle at {}",
                     published.instance.empty() ? "Trimtab" : published.instance,
                     describe_gist(published.said), format_exact_time(published.cycle));
}

std::string reconstruction_text(const Reconstruction& reconstruction) {
  std::vector<std::string> published;
  published.reserve(reconstruction.published.size());
  for (const Publication& each : reconstruction.published) {
    published.push_back(fmt::format("{}, {}.", describe_publication(each), comparison_of(each)));
  }
  const std::string warning = std::ranges::any_of(reconstruction.published, differs)
                                  ? "This reconstruction differs from what Trimtab published at the time, "
                                    "which is shown below it.\n\n"
                                  : "";
  return warning + explanation(reconstruction.decision) + paragraph_of("Trimtab's own gauges:", published) +
         paragraph_of("This is a reconstruction from Prometheus's history, with these assumptions:",
                      reconstruction.assumptions);
}

}  // namespace trimtab::render
