#pragma once

#include <filesystem>

#include "cli/commands.h"
#include "replay/recording.h"
#include "replay/score/comparison.h"

namespace trimtab::cli {

/// What the flags that `replay` and `tune` share come to.
struct RecordingRequest {
  replay::Model model;
  cctz::time_zone zone;
  WallTime from;
  WallTime to;
};

Result<RecordingRequest> read_flags(const RecordingFlags& flags);
/// `inputs` are the files that the report may not overwrite, other than that of `--csv`.
Result<replay::Recording> open_recording(const config::Settings& settings, const RecordingFlags& flags,
                                         const RecordingRequest& request, const replay::Subject& subject,
                                         ConfigPaths inputs);

}  // namespace trimtab::cli
