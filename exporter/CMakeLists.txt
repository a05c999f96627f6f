trimtab_module(exporter
  SOURCES board.cpp change_log.cpp compat.cpp
          discovery.cpp exposition.cpp external_api.cpp external_record.cpp
          external_value.cpp
          front_proxy.cpp gauge_table.cpp gauges.cpp
          process_metrics.cpp record_gauges.cpp routes.cpp scrape.cpp status.cpp value_list.cpp
  PUBLIC trimtab::net trimtab::rules
  PRIVATE trimtab::render Boost::json PkgConfig::prometheus)
