#include <gmock/gmock.h>

#include "kube/auth/plugin.h"
#include "kube/watch/object_reader.h"
#include "kube/watch/store.h"
#include "kube/watch/watch_format.h"

namespace trimtab::kube {
namespace {

using testing::ElementsAre;
using testing::Pair;
using Use = WatchSpec::Use;

Revision read(const WatchSpec& spec, std::string_view members, std::string_view metadata = "") {
  return ObjectReader(spec, {})
      .object(fmt::format(R"({{"metadata":{{"name":"a","resourceVersion":"1"{}}},{}}})", metadata, members))
      .value();
}

Count count_of(const char* kind, std::string_view members) {
  return std::get<Scalable>(read({{"apps", kind}}, members).object->body).count;
}

TEST(Rollouts, OfAStatefulSet) {
  const auto rolls = [](std::string_view strategy, int pods, int updated, const char* revision = "new") {
    return count_of("StatefulSet",
                    fmt::format(R"("spec":{{"replicas":9,"updateStrategy":{{{}}}}},"status":{{"replicas":{},)"
                                R"("updatedReplicas":{},"currentRevision":"old","updateRevision":"{}"}})",
                                strategy, pods, updated, revision))
        .rolling_out;
  };
  EXPECT_FALSE(rolls("", 5, 4, "old"));
  EXPECT_TRUE(rolls("", 5, 4));
  EXPECT_FALSE(rolls("", 5, 5));
  EXPECT_TRUE(rolls(R"("rollingUpdate":{"partition":2})", 5, 2));
  EXPECT_FALSE(rolls(R"("rollingUpdate":{"partition":2})", 5, 3));
  EXPECT_TRUE(rolls(R"("type":"OnDelete")", 5, 4));
  EXPECT_FALSE(rolls(R"("type":"OnDelete")", 5, 5));
}

TEST(Rollouts, OfALeaderWorkerSetEndOnceItsGroupsAreUpdatedReadyOrNot) {
  const auto rolls = [](const char* in_progress, int updated, int partition) {
    const Revision revision = read(
        {{"leaderworkerset.x-k8s.io", "LeaderWorkerSet"}},
        fmt::format(R"("spec":{{"rolloutStrategy":{{"rollingUpdateConfiguration":{{"partition":{}}}}}}},)"
                    R"("status":{{"replicas":5,"readyReplicas":4,"updatedReplicas":{},)"
                    R"("conditions":[{{"type":"UpdateInProgress","status":"{}"}}]}})",
                    partition, updated, in_progress));
    return std::get<Scalable>(revision.object->body).count.rolling_out;
  };
  EXPECT_FALSE(rolls("False", 4, 0));
  EXPECT_TRUE(rolls("True", 4, 0));
  EXPECT_FALSE(rolls("True", 5, 0));
  EXPECT_TRUE(rolls("True", 2, 2));
  EXPECT_FALSE(rolls("True", 3, 2));
}

TEST(Rollouts, OfADeploymentAndOfAnUnknownKind) {
  EXPECT_FALSE(count_of("Deployment", R"("spec":{"replicas":9},"status":{"replicas":4,"updatedReplicas":4})")
                   .rolling_out);
  EXPECT_TRUE(count_of("Deployment", R"("status":{"replicas":4})").rolling_out);
  EXPECT_EQ(count_of("Widget", R"("spec":{"replicas":4},"status":{"replicas":4})"), (Count{4, 4, false}));
  EXPECT_EQ(count_of("Widget", R"("spec":{"replicas":"4"})").replicas, std::nullopt);
}

TEST(Rollouts, OfARoleBeginWithADropInUpdatedReplicas) {
  Store store;
  const auto rolls = [&](int replicas, int ready, int updated) {
    store.put(read({.use = Use::groups},
                   fmt::format(R"("spec":{{"roles":[{{"name":"r"}}]}},"status":{{"roleStatuses":[)"
                               R"({{"name":"r","replicas":{},"readyReplicas":{},"updatedReplicas":{}}}]}})",
                               replicas, ready, updated)));
    return std::get<Roles>(store.find({"", "a"})->object.body).front().count.rolling_out;
  };
  EXPECT_FALSE(rolls(4, 4, 4));
  EXPECT_FALSE(rolls(8, 4, 4));
  EXPECT_FALSE(rolls(8, 5, 6));
  EXPECT_TRUE(rolls(8, 0, 1));
  EXPECT_TRUE(rolls(8, 2, 7));
  EXPECT_FALSE(rolls(8, 2, 8));
}

TEST(Objects, AChangeToAFieldThatIsNotInUseTouchesNothing) {
  const WatchSpec spec{.kind = {"apps", "Deployment"}, .labels = {"tier"}};
  Store store;
  EXPECT_TRUE(store.put(read(spec, R"("spec":{"image":"a"})", R"(,"labels":{"tier":"web"})")));
  EXPECT_FALSE(store.put(
      read(spec, R"("spec":{"image":"b"})", R"(,"labels":{"tier":"web","b":"c"},"annotations":{"d":"e"})")));
  EXPECT_TRUE(store.put(read(spec, R"("spec":{})", R"(,"deletionTimestamp":"2026-01-02T03:04:05Z")")));
  EXPECT_TRUE(store.entries().empty());
}

TEST(Objects, TheStatesOfTemporalVersions) {
  const Revision revision = read({.use = Use::versions}, R"("status":{
      "targetVersion":{"status":"Drained","deployment":{"name":"c"}},
      "currentVersion":{"status":"Current","workerGroups":[{"deployment":{"name":"b1"}},{"deployment":{"name":"b2"}}]},
      "deprecatedVersions":[{"status":"Inactive","deployment":{"name":"a"}},{"status":"Drained"}]})");
  EXPECT_THAT(std::get<VersionStates>(revision.object->body),
              ElementsAre(Pair("a", VersionState{"Inactive"}), Pair("b1", VersionState{"Current"}),
                          Pair("b2", VersionState{"Current"}), Pair("c", VersionState{"target"})));
}

TEST(Objects, ADrainedVersionIsKeptForItsScaledownDelay) {
  const auto kept_until = [](const char* delay, const char* since = "1970-01-01T00:00:00Z") {
    const Revision revision =
        read({.use = Use::versions},
             fmt::format(R"("spec":{{"sunset":{{"scaledownDelay":"{}"}}}},"status":{{"deprecatedVersions":[)"
                         R"({{"status":"Drained","drainedSince":"{}","deployment":{{"name":"a"}}}}]}})",
                         delay, since));
    return std::get<VersionStates>(revision.object->body).at("a").kept_until;
  };
  for (const char* delay : {"1h30m0s", "1.5h", "30m1h", "5400000ms"}) {
    EXPECT_EQ(kept_until(delay), WallTime(std::chrono::minutes(90))) << delay;
  }
  for (const char* none : {"", "0", "0s"}) {
    EXPECT_EQ(kept_until(none, ""), WallTime::min()) << none;
  }
  for (const char* bad : {"1d", "h", "5", "nans", "1e300h"}) {
    EXPECT_EQ(kept_until(bad), WallTime::max()) << bad;
  }
  EXPECT_EQ(kept_until("1h", ""), WallTime::max());
}

TEST(Objects, AnHpaFollowsOnlyIfTheDesiredCountIsAllThatItReads) {
  const auto follows = [](const char* value, const char* more) {
    const Revision revision = read(
        {.use = Use::hpas},
        fmt::format(
            R"("spec":{{"metrics":[{{"external":{{"metric":{{"name":"trimtab_desired_replicas"}},"target":{{"averageValue":"{}"}}}}}}{}]}})",
            value, more));
    return std::get<Hpa>(revision.object->body).autoscaler.follows.has_value();
  };
  EXPECT_TRUE(follows("1", ""));
  EXPECT_FALSE(follows("2", ""));
  EXPECT_FALSE(follows("1", R"(,{"type":"Resource"})"));
}

TEST(Objects, WhatIsNoListIsNotAnEmptyOne) {
  const ObjectReader reader({}, {});
  const auto read_item = [&](const JsonView& item) { return reader.read(item).map([](const Revision&) {}); };
  for (const char* body : {"", "<html>", "{}", R"({"kind":"Status","metadata":{"resourceVersion":"1"}})",
                           R"({"kind":"List","metadata":{"resourceVersion":"1"},"items":[{}]})"}) {
    EXPECT_FALSE(read_page(body, read_item)) << body;
    EXPECT_FALSE(EventParser().parse(body)) << body;
  }
}

TEST(Plugin, GivesATokenOrACertificate) {
  EXPECT_EQ(
      read_plugin_reply(R"({"status":{"token":"a","expirationTimestamp":"1970-01-01T00:00:01Z"}})")->expires,
      WallTime(Duration(1000)));
  EXPECT_EQ(read_plugin_reply(R"({"status":{"clientCertificateData":"a","clientKeyData":"b"}})")->key, "b");
  for (const char* bad : {"secret", R"({"status":{"clientCertificateData":"secret"}})",
                          R"({"status":{"token":"secret\nX: y"}})"}) {
    EXPECT_THAT(read_plugin_reply(bad).error().message, testing::Not(testing::HasSubstr("secret")));
  }
}

}  // namespace
}  // namespace trimtab::kube
