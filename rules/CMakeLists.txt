trimtab_module(rules
  SOURCES annotations.cpp answer.cpp bounds.cpp decide.cpp decision.cpp engine.cpp history.cpp inputs.cpp policy.cpp
          rate_limit.cpp recorder.cpp refill.cpp rule.cpp screening.cpp snapshot.cpp target.cpp want.cpp
          workload.cpp workload_reading.cpp writing.cpp
  PUBLIC trimtab::breaker cctz::cctz)
