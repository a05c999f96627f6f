trimtab_module(render
  SOURCES columns.cpp explanation.cpp hpa.cpp json.cpp table.cpp words.cpp
  PUBLIC trimtab::rules
  PRIVATE Boost::json yaml-cpp)
