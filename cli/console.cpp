#include "cli/console.h"

#include <iostream>

#include "config/autoscalers/files.h"
#include "core/text.h"

namespace trimtab::cli {

void print(std::string_view text) {
  std::cout << text;
}

void complain(std::string_view message) {
  std::cerr << printable(message, 4096) << '\n';
}

std::optional<config::Settings> load_or_complain(const std::vector<std::filesystem::path>& paths) {
  auto settings = config::load_with_autoscalers(paths);
  if (settings) {
    return std::move(*settings);
  }
  for (const config::Problem& problem : settings.error()) {
    complain(problem.text());
  }
  return std::nullopt;
}

}  // namespace trimtab::cli
