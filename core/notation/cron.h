#pragma once

#include <bitset>
#include <optional>
#include <string_view>

#include <cctz/civil_time.h>

#include "core/result.h"

namespace trimtab {

/// A cron expression of five fields, as KEDA and a CronJob read it.
class Cron {
 public:
  /// Refuses one that names no day that exists, such as the 30th of February.
  static Result<Cron> parse(std::string_view text);

  /// The last minute that it names, up to and including that one.
  std::optional<cctz::civil_minute> latest(cctz::civil_minute until) const;
  bool operator==(const Cron&) const = default;

 private:
  using Values = std::bitset<64>;

  bool names_day(cctz::civil_day day) const;
  std::optional<cctz::civil_minute> latest_in(cctz::civil_day day, cctz::civil_minute until) const;

  Values minutes_;
  Values hours_;
  Values days_;
  Values months_;
  /// From Sunday.
  Values weekdays_;
  /// Both kinds of day are restricted, and then either is enough.
  bool takes_either_day_ = false;
};

}  // namespace trimtab
