trimtab_module(query
  SOURCES
    client.cpp concurrency_limit.cpp double_scrapes.cpp history_reader.cpp join.cpp
    load_reader.cpp plan.cpp poller.cpp reply.cpp request.cpp send_queue.cpp slice.cpp write_queue.cpp
  PUBLIC trimtab::net trimtab::rules
  PRIVATE simdjson::simdjson)
