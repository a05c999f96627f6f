trimtab_module(core
  SOURCES
    fault.cpp labels.cpp text.cpp time.cpp version.cpp
    io/file.cpp io/log.cpp io/log_output.cpp
    notation/cron.cpp notation/duration.cpp notation/promql.cpp notation/selector.cpp
  PUBLIC Boost::headers cctz::cctz fmt::fmt tl::expected
  PRIVATE Boost::json spdlog::spdlog Threads::Threads)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS TRIMTAB_VERSION="${PROJECT_VERSION}")
