#include "rules/forecast/load_log.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace trimtab::rules {
namespace {

// A code is a float without its sign and its last bits, so small whole numbers stay exact.
constexpr int dropped_bits = 12;
constexpr float least_load = 0x1p-10F;
constexpr float most_load = 0x1p21F;
constexpr std::uint32_t code_of_zero = 1;
constexpr std::uint32_t code_offset =
    (std::bit_cast<std::uint32_t>(least_load) >> dropped_bits) - code_of_zero;

std::uint16_t encode(double load) {
  const auto bounded = static_cast<float>(std::clamp<double>(load, least_load, most_load));
  return static_cast<std::uint16_t>((std::bit_cast<std::uint32_t>(bounded) >> dropped_bits) - code_offset);
}

double decode(std::uint16_t code) {
  return code == code_of_zero ? 0 : std::bit_cast<float>((code + code_offset) << dropped_bits);
}

}  // namespace

void LoadLog::add(Minute minute, double load) {
  for (Minute passed = std::max(newest_.value_or(minute) + 1, minute - length + 1); passed <= minute;
       ++passed) {
    known_ -= std::exchange(codes_.at(place_in(length, passed)), 0) > 0 ? 1 : 0;
  }
  codes_.at(place_in(length, minute)) = encode(load);
  newest_ = minute;
  ++known_;
}

std::optional<double> LoadLog::peak(Minute first, int minutes) const {
  if (!newest_) {
    return std::nullopt;
  }
  std::uint16_t highest = 0;
  const Minute end = std::min(first + minutes, *newest_ + 1);
  first = std::max(first, *newest_ - length + 1);
  for (std::size_t place = place_in(length, first); first < end; ++first) {
    highest = std::max(highest, codes_.at(place));
    place = place + 1 < codes_.size() ? place + 1 : 0;
  }
  return highest > 0 ? std::optional(decode(highest)) : std::nullopt;
}

}  // namespace trimtab::rules
