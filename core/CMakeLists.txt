trimtab_module(core
  SOURCES
    cron.cpp duration.cpp fault.cpp file.cpp labels.cpp log.cpp log_output.cpp promql.cpp selector.cpp text.cpp
    time.cpp version.cpp
  PUBLIC Boost::headers cctz::cctz fmt::fmt tl::expected
  PRIVATE Boost::json spdlog::spdlog Threads::Threads)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS TRIMTAB_VERSION="${PROJECT_VERSION}")
