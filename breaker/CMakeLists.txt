trimtab_module(breaker
  SOURCES
    breaker.cpp jump.cpp screen.cpp
  PUBLIC trimtab::core)
