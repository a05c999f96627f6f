#include "rules/forecast/clue_weights.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace trimtab::rules {
namespace {

constexpr double kept_each_minute = 1 - (1.0 / (4 * minutes_in_a_day));
/// A peak that was above its forecast counts for this much, and one below for the rest of 1.
constexpr double weight_of_shortfall = 0.85;
/// An error of more than so many times the noise counts as one of that size.
constexpr double outlier_in_noises = 3;
constexpr double ridge_of_clue = 0.001;
constexpr double ridge_of_noise = 2;
constexpr int solve_every = 10;
constexpr int rounds_to_solve = 8;

}  // namespace

double ClueWeights::combine(const Clues& clues) const {
  return std::inner_product(weights_.begin(), weights_.end(), clues.begin(), 0.0);
}

void ClueWeights::learn(const Clues& clues, double rise, double scale, double noise) {
  const double error = (rise - combine(clues)) / scale;
  const double weight = (error > 0 ? weight_of_shortfall : 1 - weight_of_shortfall) /
                        std::max(std::abs(error) / (outlier_in_noises * noise), 1.0) / (scale * scale);
  for (std::size_t row = 0; row < size; ++row) {
    with_rise_.at(row) = (kept_each_minute * with_rise_.at(row)) + (weight * clues.at(row) * rise);
    for (std::size_t column = 0; column <= row; ++column) {
      double& product = products_.at(row).at(column);
      product = (kept_each_minute * product) + (weight * clues.at(row) * clues.at(column));
    }
  }
  if (++unsolved_ == solve_every) {
    unsolved_ = 0;
    solve(noise);
  }
}

// By Gauss and Seidel's method, from the last solution. The ridges draw a weight with little evidence to 0.
void ClueWeights::solve(double noise) {
  for (int round = 0; round < rounds_to_solve; ++round) {
    for (std::size_t row = 0; row < size; ++row) {
      double rest = with_rise_.at(row);
      for (std::size_t other = 0; other < size; ++other) {
        rest -= other != row
                    ? products_.at(std::max(row, other)).at(std::min(row, other)) * weights_.at(other)
                    : 0;
      }
      weights_.at(row) =
          rest / (((1 + ridge_of_clue) * products_.at(row).at(row)) + (ridge_of_noise * noise * noise));
    }
  }
}

}  // namespace trimtab::rules
