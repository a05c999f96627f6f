#include "test/promises/model_hpa.h"

#include <algorithm>

namespace trimtab::promises {
namespace {

constexpr std::size_t hpa_window_cycles = 4;

}  // namespace

ModelHpa::ModelHpa(Replicas replicas, Settings settings)
    : settings_(settings),
      replicas_(replicas),
      proposals_(hpa_window_cycles, replicas),
      unscraped_(static_cast<std::size_t>(settings.lag), replicas) {}

void ModelHpa::sync(Replicas desired, bool rolling_out) {
  const Replicas pods = replicas_ + (rolling_out ? (replicas_ + 9) / 10 : 0);
  const double ratio = static_cast<double>(desired) / pods;
  const Replicas proposal =
      ratio >= 1 - settings_.tolerance && ratio <= 1 + settings_.tolerance ? pods : desired;
  proposals_.pop_front();
  proposals_.push_back(proposal);
  replicas_ = std::max(proposal, std::min(replicas_, std::ranges::max(proposals_)));
}

Replicas ModelHpa::scrape() {
  unscraped_.push_back(replicas_);
  const Replicas shown = unscraped_.front();
  unscraped_.pop_front();
  return shown;
}

}  // namespace trimtab::promises
