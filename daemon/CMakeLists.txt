trimtab_module(daemon
  SOURCES cadence.cpp change_events.cpp check_command.cpp cluster.cpp console.cpp cycle_loop.cpp evaluator.cpp
          external_service.cpp
          inquiry_commands.cpp live_cycle.cpp manifests_command.cpp progress_bar.cpp replay_command.cpp
          report_log.cpp run_command.cpp services.cpp systemd.cpp test_command.cpp webhooks.cpp workload_listing.cpp
  PUBLIC trimtab::exporter trimtab::kube trimtab::query trimtab::render trimtab::replay)

add_executable(trimtab main.cpp)
target_link_libraries(trimtab PRIVATE trimtab::daemon CLI11::CLI11)
set_target_properties(trimtab PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
