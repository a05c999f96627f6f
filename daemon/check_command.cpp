#include <algorithm>

#include "core/text.h"
#include "daemon/commands.h"
#include "daemon/console.h"
#include "daemon/live_cycle.h"
#include "query/plan.h"
#include "render/words.h"

namespace trimtab::daemon {
namespace {

std::string summary(const config::Settings& settings) {
  const auto fleets = static_cast<std::size_t>(std::ranges::count_if(settings.rules, &rules::Rule::is_fleet));
  return fmt::format("{} and {}, on {} every {}", count_of(settings.rules.size() - fleets, "named target"),
                     count_of(fleets, "fleet"),
                     count_of(query::Plan(settings.rules).requests.size(), "request"),
                     format_duration(settings.interval));
}

Exit check_live(const config::Settings& settings) {
  const LiveCycle cycle = run_live_cycle(settings);
  for (const auto& decision : cycle.snapshot->decisions) {
    print("\n" + render::explanation(*decision));
  }
  std::ranges::for_each(cycle.clashes, complain);
  std::ranges::for_each(cycle.empty_fleets, complain);
  const auto faulty =
      static_cast<std::size_t>(std::ranges::count_if(cycle.snapshot->decisions, &rules::Decision::faulty));
  if (faulty > 0) {
    complain(count_of(faulty, "target") + " with a faulty reading");
  }
  return faulty == 0 && cycle.empty_fleets.empty() ? Exit::success : Exit::failure;
}

}  // namespace

Exit check(const std::filesystem::path& config_path, bool live) {
  const auto settings = load_or_complain(config_path);
  if (!settings) {
    return Exit::failure;
  }
  print(fmt::format("{} is valid: {}\n", config_path.string(), summary(*settings)));
  return live ? check_live(*settings) : Exit::success;
}

}  // namespace trimtab::daemon
