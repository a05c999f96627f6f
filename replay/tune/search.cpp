#include "replay/tune/search.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <future>
#include <tuple>

namespace trimtab::replay {
namespace {

using namespace std::chrono_literals;

constexpr std::array<Duration, 4> windows{1min, 5min, 15min, 30min};
constexpr double usual_tolerance = 0.1;
constexpr std::array other_tolerances{0.0, 0.05, 0.2};
constexpr std::array risks{0.3, 0.2, 0.1, 0.05, 0.03, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005};
constexpr std::array utilizations{1.0,  0.97, 0.94, 0.91, 0.88, 0.85, 0.82, 0.79, 0.76, 0.73, 0.7,
                                  0.67, 0.64, 0.61, 0.58, 0.55, 0.52, 0.49, 0.46, 0.43, 0.4,  0.37,
                                  0.34, 0.31, 0.28, 0.25, 0.22, 0.19, 0.16, 0.13, 0.1};

/// Candidates that differ in one dial, from the cheapest to the safest.
using Ladder = std::vector<Candidate>;

Ladder by_headroom(Candidate base) {
  Ladder ladder;
  for (const double utilization : utilizations) {
    ladder.emplace_back(base).utilization = utilization;
  }
  return ladder;
}

Ladder by_risk(Candidate base) {
  Ladder ladder;
  for (const double risk : risks) {
    ladder.emplace_back(base).risk = risk;
  }
  return ladder;
}

/// Bisects for the cheapest step that leaves little enough unserved.
Result<std::vector<Trial>> climb(const Ladder& ladder, double unserved, const TryCandidate& attempt) {
  std::vector<Trial> trials;
  for (std::size_t low = 0, high = ladder.size(); low < high;) {
    const std::size_t middle = (low + high) / 2;
    const Result<Score> score = attempt(ladder[middle]);
    if (!score) {
      return forward_error(score);
    }
    if (trials.emplace_back(Trial{ladder[middle], *score}).unserved() <= unserved) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return trials;
}

class Climber {
 public:
  Climber(const Goal& goal, const TryCandidate& attempt, const std::function<void(double)>& on_progress)
      : goal_(goal), attempt_(attempt), on_progress_(on_progress) {}

  Result<std::vector<Trial>> run() {
    std::vector<Ladder> ladders;
    for (const Duration window : windows) {
      ladders.push_back(by_headroom({1, window, usual_tolerance, rules::ForecastPolicy().risk}));
      ladders.push_back(by_headroom({1, window, usual_tolerance, std::nullopt}));
      ladders.push_back(by_risk({1, window, usual_tolerance}));
    }
    all_ladders_ = ladders.size() + other_tolerances.size();
    return climb_all(ladders).and_then([&] { return climb_all(around_best()); }).map([&] { return trials_; });
  }

 private:
  std::vector<Ladder> around_best() const {
    Candidate best = std::ranges::min(trials_, std::bind_front(&Goal::prefers, goal_)).candidate;
    std::vector<Ladder> ladders;
    for (const double tolerance : other_tolerances) {
      best.tolerance = tolerance;
      ladders.push_back(best.risk && best.utilization == 1 ? by_risk(best) : by_headroom(best));
    }
    return ladders;
  }

  Result<void> climb_all(const std::vector<Ladder>& ladders) {
    std::vector<Result<std::vector<Trial>>> results(ladders.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&](bool tells_progress) {
      for (std::size_t index = next++; index < ladders.size(); index = next++) {
        results[index] = climb(ladders[index], goal_.unserved, attempt_);
        if (const std::size_t done = ++climbed_; tells_progress) {
          on_progress_(static_cast<double>(done) / static_cast<double>(all_ladders_));
        }
      }
    };
    auto other = std::async(std::launch::async, work, false);
    work(true);
    other.get();
    for (const auto& result : results) {
      if (!result) {
        return forward_error(result);
      }
      trials_.insert(trials_.end(), result->begin(), result->end());
    }
    return {};
  }

  const Goal& goal_;
  const TryCandidate& attempt_;
  const std::function<void(double)>& on_progress_;
  std::vector<Trial> trials_;
  std::size_t all_ladders_ = 0;
  std::atomic<std::size_t> climbed_ = 0;
};

}  // namespace

bool Goal::prefers(const Trial& trial, const Trial& other) const {
  const auto rank = [&](const Trial& one) {
    // A few percent less unserved is not worth any price.
    const double miss = one.unserved() > unserved ? std::floor(10 * std::log(one.unserved())) : -HUGE_VAL;
    return std::tuple(!is_met_by(one), miss, one.price(), one.score.changes);
  };
  return rank(trial) < rank(other);
}

Result<std::vector<Trial>> search(const Goal& goal, const TryCandidate& attempt,
                                  const std::function<void(double)>& on_progress) {
  return Climber(goal, attempt, on_progress).run();
}

}  // namespace trimtab::replay
