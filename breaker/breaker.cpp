#include "breaker/breaker.h"

namespace trimtab::breaker {

void Breaker::record_faults(FaultSet faults, const Settings& settings, Instant now) {
  if (state_ == State::closed) {
    first_fault_ = now;
  }
  clean_in_a_row_ = 0;
  const auto count = [&](int& cycles, FaultSet kinds) {
    cycles += (faults & kinds).any() && cycles < settings.trip_after ? 1 : 0;
  };
  count(tripping_cycles_, settings.on);
  count(blind_cycles_, ~only(FaultKind::jump));
  state_ = tripped() || tripping_cycles_ >= settings.trip_after ? State::open : State::suspect;
}

void Breaker::record_load_faults(FaultSet faults, const Settings& settings) {
  load_cycles_ += (faults & settings.on).any() && !tripped_by_load(settings) ? 1 : 0;
}

Duration Breaker::record_clean(const Settings& settings, Instant now) {
  if (state_ == State::closed) {
    return {};
  }
  if (++clean_in_a_row_ < settings.close_after) {
    state_ = tripped() ? State::recovering : State::suspect;
    return {};
  }
  const Duration outage =
      tripped() || blind_cycles_ >= settings.trip_after ? now - first_fault_ : Duration::zero();
  *this = {};
  return outage;
}

}  // namespace trimtab::breaker
