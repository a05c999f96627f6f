trimtab_module(rules
  SOURCES
    answer.cpp engine.cpp engine_fleets.cpp key_index.cpp snapshot.cpp warm_start.cpp workload.cpp
    policy/bounds.cpp policy/policy.cpp policy/rate_limit.cpp policy/rule.cpp
    pool/allocation.cpp pool/mix.cpp pool/pool.cpp pool/saturation.cpp
    record/recorder.cpp
    target/annotations.cpp target/decide.cpp target/decision.cpp target/history.cpp target/inputs.cpp
    target/screening.cpp target/target.cpp target/want.cpp target/workload_reading.cpp
    write/write_planner.cpp
  PUBLIC trimtab::breaker cctz::cctz)
