trimtab_module(breaker
  SOURCES breaker.cpp fault.cpp screen.cpp
  PUBLIC trimtab::core)
