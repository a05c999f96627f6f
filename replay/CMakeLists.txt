trimtab_module(replay
  SOURCES comparison.cpp csv.cpp formats.cpp layout.cpp notation.cpp numbers.cpp prometheus_feed.cpp replay.cpp
          report.cpp rule_test.cpp selection.cpp series.cpp sheet.cpp simulation.cpp stock_hpa.cpp summary.cpp
          table_feed.cpp test_file.cpp time_column.cpp times.cpp workload.cpp
  PUBLIC trimtab::query trimtab::render
  PRIVATE Boost::json csv::csv PkgConfig::toml)
