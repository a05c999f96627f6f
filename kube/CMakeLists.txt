trimtab_module(kube
  SOURCES access_cache.cpp access_reviewer.cpp client.cpp config_map_watch.cpp credentials.cpp json.cpp
          kubeconfig.cpp
  PUBLIC trimtab::net
  PRIVATE Boost::json simdjson::simdjson yaml-cpp)
