#include "core/notation/selector.h"

#include <gtest/gtest.h>

namespace trimtab {
namespace {

bool matches(std::string_view selector) {
  return Selector::parse(selector).value().matches(
      {{"app", "web"}, {"size", "5"}, {"blank", ""}, {"example.com/in", "notin"}});
}

TEST(Selector, Matches) {
  for (const char* selector : {"",
                               " ",
                               "app=web",
                               "app == web",
                               "app!=db",
                               "other!=x",
                               "app in (db, web)",
                               "app in(web)",
                               "app notin (db)",
                               "other notin (x)",
                               "app",
                               "!other",
                               "! other",
                               "size>4",
                               "size < 6",
                               "blank=",
                               "blank in ()",
                               "blank in (a,)",
                               "blank=,app",
                               "example.com/in=notin",
                               " app = web , size , !other "}) {
    EXPECT_TRUE(matches(selector)) << selector;
  }
}

TEST(Selector, DoesNotMatch) {
  for (const char* selector : {"app=db", "app=WEB", "app=", "other=", "app!=web", "app in (db)",
                               "other in (x)", "app notin (db,web)", "other", "!app", "size>5", "size<5",
                               "app>1", "app<1", "other<1", "app=web,size=6", "app=web,app=db"}) {
    EXPECT_FALSE(matches(selector)) << selector;
  }
}

TEST(Selector, RefusesWhatKubernetesRefuses) {
  for (const char* selector :
       {",",       "app,",      ",app",     "=web",       "!",         "!app=web",     "app web",
        "app=a b", "app===web", "app in",   "app in web", "app in (a", "app in (a b)", "app in (a))",
        "size>x",  "size>",     "size>1.5", "-app",       "a/b/c",     "/a",           "app=-x",
        "app=é"}) {
    EXPECT_FALSE(Selector::parse(selector)) << selector;
  }
  EXPECT_TRUE(Selector::parse("app=" + std::string(63, 'x')));
  EXPECT_FALSE(Selector::parse("app=" + std::string(64, 'x')));
}

TEST(Selector, KnowsARequiredValue) {
  EXPECT_EQ(*Selector::parse("a=1,app in (web)")->required_value("app"), "web");
  EXPECT_EQ(Selector::parse("app in (web,db)")->required_value("app"), nullptr);
  EXPECT_EQ(Selector::parse("app!=web")->required_value("app"), nullptr);
}

}  // namespace
}  // namespace trimtab
