trimtab_module(config
  SOURCES address.cpp files.cpp identity.cpp limits.cpp load.cpp problem.cpp query.cpp record.cpp section.cpp
          shaping.cpp signal.cpp target.cpp
  PUBLIC trimtab::rules
  PRIVATE Boost::headers CURL::libcurl PkgConfig::toml)
