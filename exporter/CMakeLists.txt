trimtab_module(exporter
  SOURCES board.cpp discovery.cpp exposition.cpp external_api.cpp external_value.cpp front_proxy.cpp gauges.cpp
          process_metrics.cpp routes.cpp status.cpp
  PUBLIC trimtab::net trimtab::rules
  PRIVATE trimtab::render Boost::json PkgConfig::prometheus)
