trimtab_module(net
  SOURCES
    address.cpp event_loop.cpp file_watch.cpp program.cpp tls.cpp url.cpp
    client/curl_driver.cpp client/curl_transport.cpp client/http_client.cpp
    server/connection.cpp server/connection_limiter.cpp server/gzip.cpp server/http_message.cpp
    server/http_server.cpp server/listener.cpp server/request_reader.cpp
  PUBLIC trimtab::core Threads::Threads
  PRIVATE Boost::headers CURL::libcurl OpenSSL::SSL ZLIB::ZLIB)
