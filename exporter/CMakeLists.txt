trimtab_module(exporter
  SOURCES
    freshness.cpp snapshot_store.cpp
    external/discovery.cpp external/external_api.cpp external/external_record.cpp external/external_value.cpp
    external/front_proxy.cpp external/status.cpp external/value_list.cpp
    metrics/compat.cpp metrics/gauge_table.cpp metrics/gauges.cpp metrics/process_metrics.cpp
    metrics/record_gauges.cpp metrics/scrape.cpp
    remote/series_table.cpp remote/write_encoder.cpp
    web/change_log.cpp web/page_routes.cpp web/routes.cpp
  PUBLIC trimtab::net trimtab::rules
  PRIVATE trimtab::render Boost::json PkgConfig::prometheus PkgConfig::snappy)
target_include_directories(trimtab_exporter SYSTEM PRIVATE ${protozero_headers})
