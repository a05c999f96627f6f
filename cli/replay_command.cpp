
#include <unistd.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/progress_bar.h"
#include "cli/recording_flags.h"
#include "core/io/file.h"
#include "replay/score/formats.h"
#include "replay/score/report.h"
#include "replay/score/summary.h"

namespace trimtab::cli {
namespace {

Result<replay::Options> options_for(const ReplayFlags& flags, const RecordingRequest& request) {
  const bool is_detailed = flags.format == "json" || !flags.report.empty();
  replay::Options options{
      .subject = {replay::Selection(flags.target)},
      .start = flags.start,
      .model = request.model,
      .rivals = flags.format == "csv" && !is_detailed ? replay::Rivals::none : replay::Rivals::tuned_hpa,
      .detailed = is_detailed};
  if (flags.model.empty()) {
    return options;
  }
  return replay::load_reacting(flags.model).map([&](replay::Reacting&& reaction) {
    options.model.has_requests = std::holds_alternative<replay::VllmReaction>(reaction);
    options.model.reacts = true;
    options.subject.reaction = std::move(reaction);
    return options;
  });
}

Result<replay::Replay> play(const replay::Recording& recording, const ReplayFlags& flags, Duration warm_up,
                            replay::Options options) {
  if (warm_up > recording.period.last() - recording.period.first) {
    return fail("--warm-up is longer than the period");
  }
  options.scored_from = recording.period.first + warm_up;
  const bool prints_rows = flags.format == "csv";
  ProgressBar bar(!prints_rows || ::isatty(STDOUT_FILENO) == 0);
  options.on_progress = [&](double share) { bar.show(share); };
  if (prints_rows) {
    options.on_decision = [header = replay::csv_header](const rules::Decision& decision) mutable {
      print(std::exchange(header, ""));
      print(replay::csv_row(decision));
    };
  }
  auto result = replay::play(*recording.trace, recording.trace->rules(), recording.period, options);
  if (result) {
    result->notes.insert(result->notes.begin(), recording.notes.begin(), recording.notes.end());
  }
  return result;
}

Result<void> show(const replay::Replay& result, const ReplayFlags& flags) {
  if (flags.format == "csv") {
    std::ranges::for_each(result.notes, complain);
  } else {
    print(flags.format == "json" ? replay::replay_json(result) : replay::summary(result));
  }
  return flags.report.empty() ? Result<void>() : write_file(flags.report, replay::report(result));
}

}  // namespace

Exit replay_policy(const ConfigPaths& paths, const ReplayFlags& flags) {
  const auto warm_up = parse_duration(flags.warm_up);
  const auto request = warm_up ? read_flags(flags) : fail("--warm-up: {}", warm_up.error().message);
  if (!request) {
    complain(request.error().message);
    return Exit::usage;
  }
  const auto settings = load_or_complain(paths);
  if (!settings) {
    return Exit::failure;
  }
  ConfigPaths inputs = paths;
  inputs.emplace_back(flags.model);
  const auto run = [&](const replay::Options& options) {
    return open_recording(*settings, flags, *request, options.subject, inputs)
        .and_then(
            [&](const replay::Recording& recording) { return play(recording, flags, *warm_up, options); });
  };
  const auto done = options_for(flags, *request).and_then(run).and_then([&](const replay::Replay& result) {
    return show(result, flags);
  });
  if (!done) {
    complain(done.error().message);
  }
  return done ? Exit::success : Exit::failure;
}

}  // namespace trimtab::cli
