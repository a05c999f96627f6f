trimtab_module(rules HOT
  SOURCES
    engine.cpp engine_cycle.cpp engine_forecast.cpp report.cpp rule_table.cpp scheduler.cpp snapshot.cpp
    target_table.cpp
    warm_start.cpp
    budget/allotment.cpp budget/ledger.cpp
    fleet/membership.cpp fleet/ownership.cpp
    forecast/clue_weights.cpp forecast/clues.cpp forecast/day_clock.cpp forecast/forecast_memory.cpp
    forecast/forecast_want.cpp forecast/forecaster.cpp forecast/load_history.cpp forecast/load_log.cpp
    forecast/margin.cpp
    llm/capacity_learner.cpp llm/demand_watch.cpp llm/engine_pods.cpp llm/saturation.cpp llm/thresholds.cpp
    observation/answer.cpp observation/observer.cpp observation/pod_series.cpp observation/workload.cpp
    policy/bounds.cpp policy/dependencies.cpp policy/policy.cpp policy/rate_limit.cpp policy/rule.cpp
    policy/rule_queries.cpp
    pool/allocation.cpp pool/budgeted.cpp pool/mix.cpp pool/pool_observation.cpp pool/pool_step.cpp
    pool/variant_health.cpp
    record/recorder.cpp
    signal/feedback.cpp signal/growth.cpp signal/pod_trust.cpp signal/queue.cpp signal/signals.cpp
    target/annotations.cpp target/budget_stage.cpp target/decision.cpp target/facts.cpp target/guards.cpp
    target/history.cpp target/readings.cpp target/recommendation.cpp target/refill.cpp target/stages.cpp
    target/step.cpp
    write/publisher.cpp write/write_planner.cpp
  PUBLIC trimtab::breaker cctz::cctz)
