#pragma once

namespace trimtab::cli {

/// On standard error, if that is a terminal. It leaves no trace.
class ProgressBar {
 public:
  explicit ProgressBar(bool wanted);
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  /// From 0 to 1.
  void show(double share);

 private:
  bool visible_;
  int percent_ = -1;
};

}  // namespace trimtab::cli
