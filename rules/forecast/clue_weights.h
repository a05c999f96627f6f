#pragma once

#include <array>

#include "rules/forecast/clues.h"

namespace trimtab::rules {

/// How much each clue counts: a running fit by least squares, in which one that does not help fades out.
class ClueWeights {
 public:
  double combine(const Clues& clues) const;
  /// `rise` is what followed the clues. Errors are some `noise`, which is above 0, times `scale`.
  void learn(const Clues& clues, double rise, double scale, double noise);

 private:
  static constexpr std::size_t size = std::tuple_size_v<Clues>;
  using Vector = std::array<double, size>;

  void solve(double noise);

  /// The sums of the normal equations. Only the lower triangle is kept.
  std::array<Vector, size> products_{};
  Vector with_rise_{};
  Vector weights_{};
  int unsolved_ = 0;
};

}  // namespace trimtab::rules
