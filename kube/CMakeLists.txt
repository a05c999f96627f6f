trimtab_module(kube
  SOURCES access_cache.cpp access_reviewer.cpp bodies.cpp client.cpp config_map_watch.cpp credentials.cpp
          discovery.cpp election.cpp events.cpp facts.cpp identity.cpp interests.cpp json.cpp kubeconfig.cpp
          lease.cpp login.cpp object_reader.cpp patch.cpp plugin.cpp store.cpp stream.cpp workloads.cpp writer.cpp
  PUBLIC trimtab::net
  PRIVATE Boost::json simdjson::simdjson yaml-cpp)
