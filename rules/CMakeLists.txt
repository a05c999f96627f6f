trimtab_module(rules
  SOURCES answer.cpp decide.cpp decision.cpp engine.cpp history.cpp rule.cpp snapshot.cpp target.cpp window.cpp
  PUBLIC trimtab::breaker)
