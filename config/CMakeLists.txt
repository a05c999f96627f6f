trimtab_module(config
  SOURCES address.cpp files.cpp identity.cpp limits.cpp load.cpp problem.cpp query.cpp record.cpp section.cpp
          shaping.cpp signal.cpp target.cpp time_zone.cpp watch.cpp
  PUBLIC trimtab::rules
  PRIVATE CURL::libcurl PkgConfig::toml)
