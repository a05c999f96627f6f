trimtab_module(cli
  SOURCES
    check_command.cpp cluster_access.cpp console.cpp explain_at_command.cpp freeze_commands.cpp import_command.cpp
    inquiry_commands.cpp live_cycle.cpp manifests_command.cpp progress_bar.cpp recording_flags.cpp
    replay_command.cpp short_ranges.cpp test_command.cpp tune_command.cpp workload_listing.cpp
  PUBLIC trimtab::daemon trimtab::replay)

add_executable(trimtab main.cpp)
target_link_libraries(trimtab PRIVATE trimtab::cli CLI11::CLI11)
set_target_properties(trimtab PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
