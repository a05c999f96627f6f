trimtab_module(rules
  SOURCES allocation.cpp annotations.cpp answer.cpp bounds.cpp decide.cpp decision.cpp engine.cpp
          engine_fleets.cpp history.cpp inputs.cpp key_index.cpp mix.cpp policy.cpp pool.cpp rate_limit.cpp recorder.cpp
          refill.cpp rule.cpp saturation.cpp screening.cpp snapshot.cpp target.cpp want.cpp workload.cpp
          workload_reading.cpp writing.cpp
  PUBLIC trimtab::breaker cctz::cctz)
