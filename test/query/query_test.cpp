#include <cmath>

#include <gmock/gmock.h>

#include "query/join.h"
#include "query/reply.h"
#include "test/support/scenario.h"

namespace trimtab::query {
namespace {

using testing::ElementsAre;

std::string success(std::string_view type, std::string_view result, std::string_view more = "") {
  return fmt::format(R"({{"status":"success","data":{{"resultType":"{}","result":{}}}{}}})", type, result,
                     more);
}

rules::Answer join_series(const Reply& reply, const rules::SeriesGrouping& grouping) {
  rules::Answer::Order unknown;
  return Joiner(grouping).finish(reply, unknown);
}

rules::Answer answer(const std::string& body, const std::optional<rules::Join>& each = {}, int status = 200) {
  ReplyParser parser;
  return join_series(parser.parse(net::ClientResponse{status, "application/json", body}), {each});
}

std::vector<double> values(const rules::Answer& answered, const TargetId& target = {}) {
  const auto found = answered.values_for(target);
  return {found.begin(), found.end()};
}

std::string_view fault_in(const std::string& body, int status = 200) {
  const auto failure = answer(body, {}, status).failure();
  return failure ? name(failure->kind) : "none";
}

TEST(Reply, ReadsEveryFormOfNumber) {
  const auto read = [](std::string_view text) {
    return values(answer(success("scalar", fmt::format(R"([1.5,"{}"])", text)))).at(0);
  };
  EXPECT_EQ(read("12.5"), 12.5);
  EXPECT_EQ(read("1e+21"), 1e21);
  EXPECT_EQ(read("5e-324"), 5e-324);
  EXPECT_EQ(read("+Inf"), HUGE_VAL);
  EXPECT_EQ(read("-Inf"), -HUGE_VAL);
  EXPECT_TRUE(std::isnan(read("NaN")));
}

TEST(Reply, EveryCutOfAGoodOneIsAFault) {
  const std::string whole = success("vector", R"([{"metric":{"a":"b"},"value":[1,"250"]}])");
  EXPECT_THAT(values(answer(whole)), ElementsAre(250));
  for (std::size_t length = 0; length < whole.size(); ++length) {
    EXPECT_EQ(fault_in(whole.substr(0, length)), "query_error") << length;
  }
}

TEST(Reply, AWrongShapeIsNeverAnEmptyResultOrAZero) {
  for (const std::string& body :
       {std::string("null"), std::string("[]"), std::string(R"({"status":"success"})"),
        std::string(100000, '['), success("vector", "null"), success("vector", "[1]"),
        success("vector", R"([{"metric":{}}])"), success("vector", R"([{"value":[1,"1"]}])"),
        success("vector", R"([{"metric":{},"value":[1,1]}])"), success("scalar", R"([1,""])"),
        success("scalar", R"([1,"1x"])"), success("string", R"([1,"1"])")}) {
    EXPECT_EQ(fault_in(body), "query_error") << body.substr(0, 200);
  }
}

TEST(Reply, TellsAnAbsentServerFromABadQuery) {
  const std::string error = R"({"status":"error","errorType":"x","error":"y"})";
  EXPECT_EQ(fault_in(error, 400), "query_error");
  EXPECT_EQ(fault_in(error, 503), "unreachable");
  EXPECT_EQ(fault_in("Service Unavailable", 503), "unreachable");
  EXPECT_EQ(fault_in(success("vector", "[]"), 500), "query_error");
}

TEST(Reply, OnlyWarningsAboutDataMakeItPartial) {
  EXPECT_EQ(fault_in(success("vector", "[]",
                             R"(,"warnings":["PromQL warning: x"],"infos":["y"],"isPartial":false)")),
            "none");
  EXPECT_EQ(fault_in(success("vector", "[]", R"(,"warnings":["PromQL info: x","no store"])")), "partial");
  EXPECT_EQ(fault_in(success("vector", "[]", R"(,"isPartial":true)")), "partial");
}

TEST(Join, APodThatIsScrapedTwiceCountsOnce) {
  const std::string body = success("vector", R"([{"metric":{"pod":"a","job":"x"},"value":[1,"1"]},
      {"metric":{"pod":"a","job":"y"},"value":[1,"2"]}, {"metric":{"pod":"b","job":"x"},"value":[1,"3"]},
      {"metric":{"job":"x"},"value":[1,"4"]}, {"metric":{"job":"y"},"value":[1,"5"]}])");
  ReplyParser parser;
  const Reply reply = parser.parse(net::ClientResponse{200, "application/json", body});
  EXPECT_THAT(values(join_series(reply, rules::SeriesGrouping{.of_pods = true})), ElementsAre(2, 3, 4, 5));
}

TEST(Join, SortsSeriesByTheirLabels) {
  const std::string body = success("vector", R"([{"metric":{"app":"web","ns":"a"},"value":[1,"1"]},
      {"metric":{"ns":"b","app":"web"},"value":[1,"2"]}, {"metric":{"app":"web"},"value":[1,"3"]},
      {"metric":{},"value":[1,"4"]}])");
  EXPECT_THAT(values(answer(body, rules::Join{"app", "ns"}), {"b", "web"}), ElementsAre(2));
  EXPECT_EQ(answer(body, rules::Join{"app", "ns"}).target_count(), 2);
  EXPECT_THAT(values(answer(body, rules::Join{"app"}), {"b", "web"}), ElementsAre(1, 2, 3));
  EXPECT_THAT(values(answer(body), {"b", "web"}), ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(answer(body, rules::Join{"typo"}).failure()->detail,
            R"(the result has 4 series, but none with the label "typo")");
}

TEST(Join, ARecordKeepsItsLabelsUnderNamesThatCanBeExported) {
  ReplyParser parser;
  const std::string body =
      success("vector", R"([{"metric":{"__name__":"n","a.b":"1","record":"2","9":"3"},"value":[1,"7"]}])");
  const rules::Answer answered = join_series(parser.parse(net::ClientResponse{200, "application/json", body}),
                                             {.series = rules::SeriesGrouping::Series::apart});
  ASSERT_EQ(answered.series_count(), 1);
  EXPECT_EQ(unpack_labels(answered.series(0).labels),
            (Labels{{"a_b", "1"}, {"exported_record", "2"}, {"label_9", "3"}}));
}

TEST(Range, SortsSamplesIntoStepsAndKeepsGaps) {
  using namespace std::chrono_literals;
  ReplyParser parser;
  const auto parse = [&](const std::string& body) {
    return parser.parse_range(net::ClientResponse{200, "application/json", body}, {WallTime(100s), 100ms, 3});
  };
  const std::string body = success("matrix", R"([{"metric":{"a":"x"},"values":[[100,"1"],[100.2,"3"]]},
      {"metric":{"a":"y"},"values":[[100.2,"4"]]}])");
  for (std::size_t length = 0; length < body.size(); ++length) {
    EXPECT_FALSE(parse(body.substr(0, length))) << length;
  }
  EXPECT_FALSE(parse(success("vector", "[]")));
  const std::vector<InstantVector> steps = parse(body).value();
  ASSERT_EQ(steps.size(), 3);
  EXPECT_EQ(steps[0][0].value, 1);
  EXPECT_EQ(steps[1].size(), 0);
  ASSERT_EQ(steps[2].size(), 2);
  EXPECT_EQ(steps[2][1].label("a"), "y");
}

}  // namespace
}  // namespace trimtab::query
