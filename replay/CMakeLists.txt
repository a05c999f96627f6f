trimtab_module(replay
  SOURCES
    reacting.cpp recording.cpp replay.cpp selection.cpp
    explain/as_it_ran.cpp explain/assumptions.cpp explain/lead_in.cpp explain/narrowing.cpp explain/own_gauges.cpp
    explain/past_workloads.cpp explain/publications.cpp explain/reconstruct.cpp explain/timeline.cpp
    llm/vllm_file.cpp llm/vllm_pool.cpp llm/vllm_replica.cpp llm/vllm_service.cpp
    model/first_count.cpp model/pod_set.cpp model/reacting_workload.cpp model/reaction.cpp
    model/reaction_file.cpp model/recorded_load.cpp model/scraped_series.cpp model/service.cpp
    model/simulation.cpp model/stock_hpa.cpp model/workload.cpp
    rule_test/notation.cpp rule_test/rule_test.cpp rule_test/test_file.cpp
    score/comparison.cpp score/episodes.cpp score/formats.cpp score/hpa_trial.cpp score/report.cpp score/score.cpp score/summary.cpp
    trace/history_fetcher.cpp trace/history_trace.cpp trace/series.cpp trace/table_trace.cpp trace/times.cpp
    trace/csv/csv.cpp trace/csv/layout.cpp trace/csv/numbers.cpp trace/csv/sheet.cpp trace/csv/time_column.cpp
    tune/advice.cpp tune/candidate.cpp tune/search.cpp tune/tune.cpp tune/tuning_report.cpp
  PUBLIC trimtab::config trimtab::query trimtab::render
  PRIVATE Boost::json csv::csv)
