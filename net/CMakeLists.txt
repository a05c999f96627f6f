trimtab_module(net
  SOURCES
    address.cpp event_loop.cpp file_watch.cpp program.cpp tls.cpp url.cpp
    client/curl_driver.cpp client/curl_transport.cpp client/http_client.cpp client/kept_connections.cpp
    client/proxy.cpp client/reply_body.cpp client/reply_reader.cpp
    credentials/authorized_client.cpp credentials/aws.cpp credentials/azure.cpp credentials/file_access.cpp
    credentials/google.cpp credentials/oauth2.cpp credentials/secret_files.cpp credentials/sigv4.cpp
    credentials/token_reply.cpp credentials/token_source.cpp
    server/connection.cpp server/connection_limiter.cpp server/gzip.cpp server/http_message.cpp
    server/http_server.cpp server/listener.cpp server/request_reader.cpp
  PUBLIC trimtab::core Threads::Threads
  PRIVATE Boost::json CURL::libcurl OpenSSL::SSL pugixml::pugixml ZLIB::ZLIB)
