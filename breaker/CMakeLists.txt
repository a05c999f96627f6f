trimtab_module(breaker
  SOURCES breaker.cpp fault.cpp jump.cpp screen.cpp
  PUBLIC trimtab::core)
