#include "cli/progress_bar.h"

#include <iostream>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

namespace trimtab::cli {

ProgressBar::ProgressBar(bool wanted) : visible_(wanted && ::isatty(STDERR_FILENO) == 1) {
  show(0);
}

ProgressBar::~ProgressBar() {
  if (visible_) {
    std::cerr << fmt::format("\r{:50}\r", "");
  }
}

void ProgressBar::show(double share) {
  const auto percent = static_cast<int>(share * 100);
  if (visible_ && std::exchange(percent_, percent) != percent) {
    std::cerr << fmt::format("\r[{:-<40}] {:3}%", std::string(static_cast<std::size_t>(share * 40), '#'),
                             percent);
  }
}

}  // namespace trimtab::cli
