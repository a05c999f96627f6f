trimtab_module(kube
  SOURCES
    client.cpp identity.cpp json.cpp
    access/access_cache.cpp access/access_reviewer.cpp
    auth/credentials.cpp auth/kubeconfig.cpp auth/login.cpp auth/plugin.cpp
    autoscalers/autoscaler.cpp autoscalers/autoscaler_watch.cpp autoscalers/status_writer.cpp
    election/election.cpp election/lease.cpp election/lease_record.cpp election/sight.cpp
    freeze/freeze_lease.cpp freeze/freeze_reader.cpp
    pods/pod_reader.cpp pods/pod_store.cpp pods/pod_watch.cpp
    watch/bodies.cpp watch/config_map_watch.cpp watch/discovery.cpp watch/kind_watch.cpp watch/list_watch.cpp
    watch/object_reader.cpp watch/store.cpp watch/watch_format.cpp
    workloads/facts.cpp workloads/version_watch.cpp workloads/watch_specs.cpp workloads/workloads.cpp
    write/events.cpp write/patch.cpp write/write_queue.cpp write/writer.cpp
  PUBLIC trimtab::net trimtab::rules
  PRIVATE Boost::json simdjson::simdjson yaml-cpp)
