find_package(benchmark REQUIRED)
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

add_executable(unit_tests
  breaker/breaker_test.cpp
  config/document_test.cpp config/load_test.cpp config/pool_test.cpp config/signal_test.cpp
  config/roster_test.cpp config/watch_test.cpp
  core/core_test.cpp core/cron_test.cpp core/enum_test.cpp core/number_test.cpp core/selector_test.cpp
  daemon/cadence_test.cpp daemon/cycle_loop_test.cpp daemon/emptied_files_test.cpp daemon/forecast_loader_test.cpp
  daemon/overload_test.cpp daemon/remote_writes_test.cpp daemon/timeline_loader_test.cpp
  exporter/change_log_test.cpp exporter/external_test.cpp exporter/gauges_test.cpp exporter/record_test.cpp
  exporter/routes_test.cpp exporter/snapshot_store_test.cpp exporter/write_encoder_test.cpp
  kube/client_test.cpp kube/election_test.cpp kube/kube_test.cpp kube/lease_test.cpp kube/objects_test.cpp
  kube/pods_test.cpp kube/versions_test.cpp kube/watch_test.cpp kube/workloads_test.cpp
  kube/teams_test.cpp kube/write_queue_test.cpp kube/writer_test.cpp
  net/address_test.cpp net/connection_limiter_test.cpp net/credential_source_test.cpp net/event_loop_test.cpp
  net/program_test.cpp net/reply_reader_test.cpp
  net/request_reader_test.cpp net/authorized_client_test.cpp net/sigv4_test.cpp
  promises/common_properties.cpp promises/engine_adapter.cpp promises/fleet_properties.cpp
  promises/forecast_properties.cpp
  promises/generators.cpp promises/hpa_stage.cpp promises/model_hpa.cpp promises/play.cpp
  promises/pool_properties.cpp promises/promises_test.cpp promises/stage.cpp promises/story.cpp
  promises/target_properties.cpp promises/write_properties.cpp promises/writing_stage.cpp
  promises/zero_properties.cpp
  query/client_test.cpp query/plan_test.cpp query/query_test.cpp query/slice_test.cpp
  query/tenant_test.cpp query/write_queue_test.cpp
  render/notices_test.cpp render/words_test.cpp
  replay/closed_loop_test.cpp replay/csv_test.cpp replay/explain_test.cpp replay/notation_test.cpp
  replay/simulation_test.cpp replay/stock_hpa_test.cpp replay/vllm_test.cpp
  rules/action_test.cpp rules/answer_test.cpp rules/bounds_test.cpp rules/budget_test.cpp
  rules/decision_test.cpp rules/learned_capacity_test.cpp rules/lost_history_test.cpp
  rules/fleet_test.cpp rules/forecast_test.cpp rules/forecaster_test.cpp
  rules/jump_test.cpp rules/membership_test.cpp rules/mix_test.cpp
  rules/pod_signal_test.cpp rules/pool_test.cpp rules/reload_test.cpp rules/restart_test.cpp
  rules/saturation_test.cpp rules/scheduler_test.cpp rules/shaping_test.cpp rules/signal_test.cpp
  rules/overrule_test.cpp rules/watched_test.cpp rules/writing_test.cpp
  support/scenario.cpp support/simulated_cluster.cpp support/simulated_loop.cpp support/watched_scenario.cpp)
target_link_libraries(unit_tests PRIVATE trimtab::cli GTest::gmock_main PkgConfig::prometheus PkgConfig::snappy rapidcheck yaml-cpp)
target_include_directories(unit_tests SYSTEM PRIVATE ${protozero_headers})
compile_by_folder(unit_tests)
# Optimising the tests would double the time of a build, and gain nothing.
target_compile_options(unit_tests PRIVATE -O0)
add_test(NAME unit COMMAND unit_tests)

file(GLOB scenarios CONFIGURE_DEPENDS scenarios/*_test.toml)
add_test(NAME scenarios COMMAND trimtab test ${scenarios})

add_executable(benchmarks bench/floor_bench.cpp bench/forecast_bench.cpp bench/mix_bench.cpp)
target_link_libraries(benchmarks PRIVATE trimtab::rules benchmark::benchmark_main simdjson::simdjson)

add_library(faulty_host MODULE support/faulty_host.cpp)

add_executable(vllm_exporter support/vllm_exporter.cpp)
target_link_libraries(vllm_exporter PRIVATE trimtab::replay)

# Compiled in every build, so that it is linted and cannot fall behind.
add_library(fuzz_targets OBJECT fuzz/parsers.cpp)
target_link_libraries(fuzz_targets PUBLIC trimtab::kube trimtab::replay)
if(TRIMTAB_SANITIZE)
  add_executable(fuzz)
  target_link_libraries(fuzz PRIVATE fuzz_targets -fsanitize=fuzzer)
endif()
