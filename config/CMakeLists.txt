trimtab_module(config
  SOURCES address.cpp files.cpp load.cpp problem.cpp section.cpp target.cpp
  PUBLIC trimtab::rules
  PRIVATE Boost::headers CURL::libcurl PkgConfig::toml)
