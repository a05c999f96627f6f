#include "cli/commands.h"
#include "cli/console.h"
#include "cli/progress_bar.h"
#include "cli/recording_flags.h"
#include "core/io/file.h"
#include "core/number.h"
#include "core/text.h"
#include "replay/tune/advice.h"

namespace trimtab::cli {
namespace {

// A bare 0.1 could mean 10% or 0.1%.
Result<double> parse_unserved(std::string_view text) {
  const auto percent =
      text.ends_with('%') ? parse_number<double>(text.substr(0, text.size() - 1)) : std::nullopt;
  if (percent && *percent >= 0 && *percent < 100) {
    return *percent / 100;
  }
  return fail("--unserved: {} is not a percentage below 100, such as 0.1%", quote(text));
}

Result<replay::Tuning> find_settings(replay::Recording recording, replay::TuneOptions options) {
  ProgressBar bar(true);
  options.on_progress = [&](double share) { bar.show(share); };
  return replay::tune(recording, options);
}

}  // namespace

Exit tune_policy(const ConfigPaths& paths, const TuneFlags& flags) {
  const auto unserved = parse_unserved(flags.unserved);
  const auto request = unserved.and_then([&](double /*share*/) { return read_flags(flags); });
  if (!request) {
    complain(request.error().message);
    return Exit::usage;
  }
  const auto settings = load_or_complain(paths);
  if (!settings) {
    return Exit::failure;
  }
  const replay::Selection selection(flags.target);
  const auto dialect = flags.format == "yaml" ? replay::Dialect::yaml : replay::Dialect::toml;
  const auto show = [&](const replay::Tuning& tuning) {
    print(replay::advice(tuning, dialect));
    return (flags.report.empty() ? Result<void>()
                                 : write_file(flags.report, replay::tuning_report(tuning, dialect)))
        .map([&] { return tuning.goal.is_met_by(tuning.chosen); });
  };
  const auto is_met =
      open_recording(*settings, flags, *request, {.selection = selection, .is_played_often = true}, paths)
          .and_then([&](replay::Recording&& recording) {
            return find_settings(std::move(recording), {selection, request->model, *unserved});
          })
          .and_then(show);
  if (!is_met.value_or(false)) {
    complain(is_met ? "the goal cannot be met" : is_met.error().message);
    return Exit::failure;
  }
  return Exit::success;
}

}  // namespace trimtab::cli
