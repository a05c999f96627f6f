#pragma once

#include <array>
#include <cstdint>

#include "core/enum.h"
#include "core/replicas.h"

namespace trimtab::rules {

BOOST_DEFINE_FIXED_ENUM_CLASS(Cause, std::uint8_t, decision, drift)

/// A change that `current` showed.
struct CountChange {
  Direction direction;
  Cause cause;
};

class ChangeCounts {
 public:
  std::uint32_t& operator[](CountChange change) { return counts_.at(index(change)); }
  std::uint32_t operator[](CountChange change) const { return counts_.at(index(change)); }

  /// Each kind that has been seen, with its count.
  void for_each(const auto& visit) const {
    for (const auto direction : {Direction::up, Direction::down}) {
      for (const auto cause : {Cause::decision, Cause::drift}) {
        if (const std::uint32_t count = (*this)[{direction, cause}]; count > 0) {
          visit(CountChange{direction, cause}, count);
        }
      }
    }
  }

 private:
  static std::size_t index(CountChange change) {
    return (static_cast<std::size_t>(change.direction) * 2) + static_cast<std::size_t>(change.cause);
  }

  std::array<std::uint32_t, 4> counts_{};
};

}  // namespace trimtab::rules
