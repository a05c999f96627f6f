trimtab_module(net
  SOURCES connection.cpp curl_driver.cpp event_loop.cpp file_watch.cpp http_client.cpp http_message.cpp
          http_server.cpp listener.cpp program.cpp request_reader.cpp seats.cpp tls.cpp url.cpp
  PUBLIC trimtab::config Threads::Threads
  PRIVATE Boost::headers CURL::libcurl OpenSSL::SSL)
