trimtab_module(daemon
  SOURCES
    cadence.cpp change_events.cpp cluster.cpp cycle_loop.cpp daemon.cpp emptied_files.cpp evaluator.cpp
    external_service.cpp forecast_loader.cpp remote_writes.cpp report_log.cpp services.cpp
    systemd.cpp webhooks.cpp
    page/timeline_loader.cpp page/timeline_reader.cpp
    teams/autoscaler_status.cpp teams/quick_lanes.cpp teams/teams.cpp
  PUBLIC trimtab::config trimtab::exporter trimtab::kube trimtab::query trimtab::render)
