#include "net/address.h"

#include <gtest/gtest.h>

#include "core/text.h"
#include "net/url.h"

namespace trimtab::net {
namespace {

TEST(Address, OfAListenerIsNumeric) {
  EXPECT_EQ(parse_listen_address(":80").value().text(), "0.0.0.0:80");
  EXPECT_EQ(parse_listen_address("[::1]:0").value(), (ListenAddress{"::1", 0}));
  for (const char* text : {"80", "a:80", "::1:80", ":65536", ":80 "}) {
    EXPECT_FALSE(parse_listen_address(text)) << text;
  }
}

TEST(Address, AUrlIsWhatLibcurlCanUseAndNotWhatRfc3986Allows) {
  for (const char* text :
       {"http://a/h?t=a|b", "http://a/h?x[]=1", "http://a/é", "http://[fe80::1%25eth0]:9"}) {
    EXPECT_EQ(parse_url(text).value_or("refused"), text);
  }
  for (const char* text : {"http://", "http://a:70000", "http://a,b/", "http://u:p@a/"}) {
    EXPECT_FALSE(parse_url(text)) << text;
  }
}

TEST(Address, PercentEncodingLeavesOnlyUnreservedLetters) {
  EXPECT_EQ(percent_encode("aZ9-._~ +/%é"), "aZ9-._~%20%2B%2F%25%C3%A9");
  EXPECT_EQ(percent_encode(""), "");
  EXPECT_EQ(percent_decode("%C3%a9+100%"), "é+100%");
}

}  // namespace
}  // namespace trimtab::net
