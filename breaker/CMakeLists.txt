trimtab_module(breaker
  SOURCES
    breaker.cpp jump.cpp sample_clock.cpp screen.cpp
  PUBLIC trimtab::core)
