#include <gmock/gmock.h>

#include "kube/watch/config_map_watch.h"
#include "kube/watch/kind_watch.h"
#include "test/support/simulated_cluster.h"

namespace trimtab::kube {
namespace {

using namespace std::chrono_literals;
using test::deployment_json;
using test::event_json;
using test::list_json;
using test::status_json;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

class KubeWatch : public testing::Test, protected test::SimulatedCluster {
 protected:
  KubeWatch() { start(); }

  void start() {
    watch.emplace(
        loop, client, WatchSpec{{"apps", "Deployment"}},
        KindWatch::Callbacks{
            [this](const KindWatch&, const Store::Touched& touched) { heard.push_back(touched.id.name); },
            [this](const KindWatch& whole) { heard.emplace_back(whole.lost() ? "lost" : "found"); },
            [this](const Incident& incident) { incidents.push_back(incident); }});
  }

  /// `web` has 4 replicas at version 9, in a list of version 10.
  void answer_list() const {
    answer_discovery();
    loop.request("limit=").answer(list_json("Deployment", 10, {deployment_json("web", 4, 9)}));
  }

  test::SimulatedRequest open_watch() {
    answer_list();
    const auto request = loop.request("watch=true");
    request.open();
    heard.clear();
    return request;
  }

  /// Advances to the next request, and gives how long that took.
  Duration wait_for_request() {
    const Instant began = loop.steady_now();
    for (const auto sent = loop.sent().size();
         loop.sent().size() == sent && loop.steady_now() < began + 1h;) {
      loop.advance(1ms);
    }
    return loop.steady_now() - began;
  }

  std::string why_lost() const { return watch->lost() ? watch->lost()->detail : ""; }
  std::optional<Replicas> replicas() const {
    return std::get<Scalable>(watch->store().find(web)->object.body).count.replicas;
  }

  const TargetId web{"default", "web"};
  /// `lost`, `found`, or the name of an object that has changed.
  std::vector<std::string> heard;
  std::vector<Incident> incidents;
  std::optional<KindWatch> watch;
};

TEST_F(KubeWatch, ListsInPagesAndIsFoundOnceItsWatchHasBegun) {
  answer_discovery();
  loop.request().answer(list_json("Deployment", 10, {deployment_json("api", 1, 8)}, "more"));
  EXPECT_THAT(watch->store().entries(), IsEmpty());
  loop.request("continue=more").answer(list_json("Deployment", 10, {deployment_json("web", 4, 9)}));
  EXPECT_FALSE(watch->settled());
  const auto request = loop.request("resourceVersion=10");
  request.open();
  EXPECT_EQ(watch->store().entries().size(), 2);
  request.send_line(event_json("MODIFIED", deployment_json("web", 5, 11)));
  request.send_line(event_json("DELETED", deployment_json("api", 1, 12)));
  EXPECT_THAT(heard, ElementsAre("found", "web", "api"));
  EXPECT_EQ(watch->store().entries().size(), 1);
  EXPECT_EQ(replicas(), 5);
  EXPECT_THAT(incidents, IsEmpty());
}

TEST_F(KubeWatch, APageThatTimesOutVoidsThoseBeforeIt) {
  answer_discovery();
  loop.request().answer(list_json("Deployment", 10, {deployment_json("gone", 1, 8)}, "more"));
  loop.advance(1min - 1ms);
  EXPECT_FALSE(watch->settled());
  loop.advance(1ms);
  EXPECT_THAT(why_lost(), HasSubstr("no complete response within 1m"));
  wait_for_request();
  EXPECT_THAT(loop.request()->url, EndsWith("?limit=100"));
  open_watch();
  EXPECT_EQ(watch->store().entries().size(), 1);
  EXPECT_EQ(replicas(), 4);
}

TEST_F(KubeWatch, GivesUpOnAWatchWhoseHeadDoesNotCome) {
  answer_list();
  const auto request = loop.request();
  loop.advance(15s - 1ms);
  EXPECT_TRUE(request.under_way());
  EXPECT_FALSE(watch->settled());
  loop.advance(1ms);
  request.send_line(event_json("MODIFIED", deployment_json("web", 5, 11)));
  EXPECT_EQ(why_lost(), "cannot watch the kind Deployment: no answer within 15s");
  EXPECT_EQ(replicas(), 4);
  wait_for_request();
  EXPECT_THAT(loop.request()->url, EndsWith("resourceVersion=10"));
}

TEST_F(KubeWatch, TakesAHeadThatComesJustInTime) {
  answer_list();
  loop.advance(15s - 1ms);
  loop.request().open();
  loop.advance(20s);
  EXPECT_THAT(heard, ElementsAre("found"));
}

TEST_F(KubeWatch, ASilentWatchIsLostWithinFortySecondsAndGoesOnFromItsLastBookmark) {
  const auto request = open_watch();
  EXPECT_THAT(request->url, testing::ContainsRegex("timeoutSeconds=(2[5-9]|30)&"));
  request.send_line(test::bookmark_json(20));
  loop.advance(39s);
  EXPECT_EQ(why_lost(), "");
  loop.advance(1s);
  EXPECT_THAT(why_lost(), HasSubstr("40s"));
  loop.advance(1s);
  EXPECT_THAT(loop.request()->url, EndsWith("resourceVersion=20"));
}

TEST_F(KubeWatch, ResumesAtOnceAWatchThatEndsUnlessItLastedLessThanASecond) {
  open_watch();
  loop.advance(1s);
  loop.request().close();
  EXPECT_EQ(why_lost(), "");
  loop.advance(1s - 1ms);
  loop.request("watch=true").close();
  EXPECT_THAT(why_lost(), HasSubstr("ended the watch at once"));
  EXPECT_THAT(loop.requests(), IsEmpty());
}

TEST_F(KubeWatch, AResumedWatchCatchesUpBeforeItCountsAsFound) {
  open_watch().fail("Connection reset by peer");
  wait_for_request();
  loop.request("resourceVersion=10").send_line(event_json("MODIFIED", deployment_json("web", 5, 11)));
  loop.advance(250ms - 1ms);
  EXPECT_THAT(heard, ElementsAre("lost"));
  loop.advance(1ms);
  EXPECT_THAT(heard, ElementsAre("lost", "found"));
  EXPECT_EQ(replicas(), 5);
  EXPECT_EQ(incidents.back().fault, std::nullopt);
}

TEST_F(KubeWatch, ListsAgainWhenItsVersionHasExpiredAndKeepsTheStoreUntilThen) {
  open_watch().fail();
  wait_for_request();
  const auto resumed = loop.request();
  resumed.open();
  loop.advance(250ms - 1ms);
  resumed.send_line(event_json("ERROR", status_json(410, "Expired", "too old resource version: 10 (25)")));
  EXPECT_THAT(why_lost(), EndsWith(": HTTP 410: too old resource version: 10 (25)"));
  EXPECT_EQ(watch->lost()->kind, FaultKind::unreachable);
  wait_for_request();
  EXPECT_EQ(replicas(), 4);
  loop.request("limit=").answer(list_json("Deployment", 30));
  loop.request("resourceVersion=30").open();
  EXPECT_THAT(heard, ElementsAre("lost", "lost", "found"));
  EXPECT_THAT(watch->store().entries(), IsEmpty());
}

TEST_F(KubeWatch, ListsAgainAfterAStatusOf410AndLooksForTheKindAgainAfter404) {
  answer_list();
  loop.request().answer(410, status_json(410, "Expired", "too old resource version"));
  wait_for_request();
  loop.request("limit=").answer(404, status_json(404, "NotFound", "could not find the requested resource"));
  EXPECT_EQ(watch->lost()->kind, FaultKind::query_error);
  wait_for_request();
  EXPECT_THAT(loop.request()->url, EndsWith("/apis/apps"));
}

TEST_F(KubeWatch, BacksOffUpToTenSecondsAndTellsOfTheSameFailureOnce) {
  for (const Duration limit : {400ms, 800ms, 1600ms, 3200ms, 6400ms, 10000ms, 10000ms}) {
    loop.request().fail();
    EXPECT_THAT(wait_for_request(), testing::AllOf(testing::Ge(limit / 2), testing::Le(limit)));
  }
  EXPECT_THAT(heard, ElementsAre("lost"));
  EXPECT_EQ(incidents.size(), 7);
  EXPECT_EQ(std::ranges::count(incidents, true, &Incident::is_news), 1);
}

TEST_F(KubeWatch, BacksOffFromTheStartAfterACalmMinute) {
  open_watch();
  for (int failure = 0; failure < 6; ++failure) {
    loop.request().fail();
    wait_for_request();
  }
  loop.request().open();
  keep_watching(1min - 1ms);
  loop.request().fail();
  EXPECT_GE(wait_for_request(), 5s);
  loop.request().open();
  keep_watching(1min);
  loop.request().fail();
  EXPECT_LE(wait_for_request(), 400ms);
}

TEST_F(KubeWatch, WaitsAsLongAsA429Asks) {
  answer_list();
  loop.request().answer(429, status_json(429, "TooManyRequests", "Too many requests"), 20s);
  EXPECT_EQ(wait_for_request(), 20s);
}

TEST_F(KubeWatch, BeginsAnewAWatchThatLagsBehindAKnownChange) {
  const auto request = open_watch();
  watch->expect_newer(web, "9");
  loop.advance(5s - 1ms);
  EXPECT_TRUE(request.under_way());
  loop.advance(1ms);
  EXPECT_FALSE(request.under_way());
  EXPECT_THAT(why_lost(), HasSubstr("has stopped reporting changes"));
}

TEST_F(KubeWatch, KeepsAWatchThatTellsOfAKnownChangeJustInTime) {
  const auto request = open_watch();
  watch->expect_newer(web, "9");
  loop.advance(5s - 1ms);
  request.send_line(event_json("MODIFIED", deployment_json("web", 5, 11)));
  loop.advance(30s);
  EXPECT_TRUE(request.under_way());
  EXPECT_THAT(heard, ElementsAre("web"));
}

TEST_F(KubeWatch, DestroyingItAtAnyStageCancelsItsCallAndItsTimers) {
  const std::vector<std::function<void()>> stages{[] {}, [&] { answer_discovery(); }, [&] { answer_list(); },
                                                  [&] {
                                                    open_watch();
                                                    watch->expect_newer(web, "9");
                                                  },
                                                  [&] { open_watch().fail(); }};
  for (const auto& reach_stage : stages) {
    start();
    reach_stage();
    const std::size_t sent = loop.sent().size();
    heard.clear();
    watch.reset();
    EXPECT_THAT(loop.requests(), IsEmpty());
    loop.sent().back().answer("{}");
    loop.advance(1h);
    EXPECT_EQ(loop.sent().size(), sent);
    EXPECT_THAT(heard, IsEmpty());
  }
}

class KubeConfigMapWatch : public testing::Test, protected test::SimulatedCluster {
 protected:
  void send(std::string_view type, std::string_view value) const {
    loop.request().send_line(event_json(
        type, fmt::format(R"({{"kind":"ConfigMap","apiVersion":"v1","metadata":{{"name":"trust",)"
                          R"("namespace":"kube-system","resourceVersion":"7"}},"data":{{"key":"{}"}}}})",
                          value)));
  }

  std::vector<std::string> heard;
  ConfigMapWatch watch{loop, client, "kube-system", "trust",
                       [this](const Labels& data) { heard.push_back(data.at("key")); }};
};

TEST_F(KubeConfigMapWatch, TellsOfEachDifferentContentAndKeepsTheLastThroughADeletion) {
  send("ADDED", "a");
  send("MODIFIED", "a");
  send("DELETED", "b");
  send("ADDED", "c");
  EXPECT_THAT(heard, ElementsAre("a", "c"));
  EXPECT_EQ(loop.sent().size(), 1);
}

TEST_F(KubeConfigMapWatch, OnlyEverWatchesItByNameFromVersionZeroAndWithoutBookmarks) {
  send("ADDED", "a");
  loop.advance(1s);
  loop.request().close();
  send("ADDED", "a");
  loop.request().send_line(event_json("ERROR", status_json(410, "Expired", "too old resource version")));
  loop.advance(400ms);
  loop.request().answer(404, status_json(404, "NotFound", "not found"));
  loop.advance(800ms);
  send("ADDED", "b");
  EXPECT_THAT(heard, ElementsAre("a", "b"));
  EXPECT_EQ(loop.sent().size(), 4);
  for (const auto& request : loop.sent()) {
    EXPECT_THAT(request->url, testing::ContainsRegex(
                                  "/api/v1/namespaces/kube-system/configmaps.watch=true&timeoutSeconds=[0-9]+"
                                  "&resourceVersion=0&fieldSelector=metadata.name%3Dtrust$"));
  }
}

}  // namespace
}  // namespace trimtab::kube
