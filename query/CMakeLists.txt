trimtab_module(query
  SOURCES join.cpp plan.cpp poller.cpp reply.cpp send_queue.cpp
  PUBLIC trimtab::net trimtab::rules
  PRIVATE simdjson::simdjson)
