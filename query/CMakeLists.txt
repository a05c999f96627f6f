trimtab_module(query
  SOURCES join.cpp plan.cpp poller.cpp reply.cpp
  PUBLIC trimtab::net trimtab::rules
  PRIVATE simdjson::simdjson)
