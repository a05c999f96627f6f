trimtab_module(render
  SOURCES hpa.cpp json.cpp table.cpp words.cpp
  PUBLIC trimtab::rules
  PRIVATE Boost::json yaml-cpp)
