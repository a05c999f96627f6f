trimtab_module(config
  SOURCES address.cpp files.cpp identity.cpp limits.cpp load.cpp policy.cpp pool.cpp problem.cpp query.cpp
          record.cpp rule_parts.cpp saturation.cpp section.cpp shaping.cpp signal.cpp source.cpp target.cpp
          time_zone.cpp watch.cpp
  PUBLIC trimtab::rules
  PRIVATE CURL::libcurl PkgConfig::toml)
