#pragma once

#include <algorithm>

namespace trimtab::rules {

/// The mean of all values until there have been `Memory`, and an exponential mean from then on.
template <int Memory>
class RunningMean {
 public:
  void add(double value) {
    count_ = std::min(count_ + 1, Memory);
    mean_ += (value - mean_) / count_;
  }
  double value() const { return mean_; }

 private:
  double mean_ = 0;
  int count_ = 0;
};

}  // namespace trimtab::rules
