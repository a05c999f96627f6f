#include "query/slice.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "query/join.h"

namespace trimtab::query {
namespace {

using testing::ElementsAre;

std::string series(std::string_view app, std::string_view value) {
  return fmt::format(R"({{"metric":{{"__name__":"load","app":"{}"}},"value":[1767355200.5,"{}"]}})", app,
                     value);
}

std::string reply_with(const std::vector<std::string>& all) {
  return fmt::format(R"({{"status":"success","data":{{"resultType":"vector","result":[{}]}}}})",
                     fmt::join(all, ","));
}

class Slices : public testing::Test {
 protected:
  /// A slice is taken when `cut` bytes have come. Gives each app's values, or the fault.
  std::vector<std::string> read(const std::string& whole, std::size_t cut) {
    std::string body = whole.substr(0, cut);
    in_slices = 0;
    take_slice(body, [&](const InstantVector& slice) {
      in_slices = slice.size();
      joiner.add_slice(slice, request);
    });
    const Reply rest =
        parser.parse(net::ClientResponse{200, "application/json", body + whole.substr(cut)}, {}, in_slices);
    return describe(joiner.finish(rest, request).at(0));
  }

  static std::vector<std::string> describe(const rules::Answer& answer) {
    std::vector<std::string> found;
    for (const TargetId& target : answer.targets()) {
      found.push_back(fmt::format("{}={}", target.name, fmt::join(answer.values_for(target), ",")));
    }
    return answer.failure() ? std::vector{answer.failure()->detail} : found;
  }

  Plan::Request request{.groupings = {{{.each = rules::Join{"app"}}, 1}}};
  RequestJoiner joiner;
  ReplyParser parser;
  std::size_t in_slices = 0;
};

TEST_F(Slices, WhereTheCutFallsMakesNoDifference) {
  const std::string whole = reply_with({series("b", "1"), series("]},{é", "+Inf"), series("b", "1e-3"),
                                        series(R"(\"q)", "4"), series("a", "5")});
  std::size_t most = 0;
  for (std::size_t cut = 0; cut <= whole.size(); ++cut) {
    EXPECT_THAT(read(whole, cut), ElementsAre("\"q=4", "]},{é=inf", "a=5", "b=1,0.001")) << cut;
    most = std::max(most, in_slices);
  }
  EXPECT_EQ(most, 3);
}

TEST_F(Slices, AFaultAnywhereIsAFaultOfTheWholeReply) {
  const std::string good = series("a", "1");
  const std::string whole = reply_with({good, good, good});
  for (const std::string& body :
       {reply_with({good, series("b", "1x"), good}), reply_with({good, series("\xff", "1"), good}),
        reply_with({good, R"({"metric":{"app":"b"},"value":[x,"1"]})", good}), reply_with({good, good, ""}),
        whole.substr(0, whole.size() - 1)}) {
    const std::vector<std::string> unsliced = read(body, 0);
    EXPECT_THAT(unsliced, ElementsAre(testing::StartsWith("the reply"))) << body;
    EXPECT_EQ(read(body, body.size()), unsliced) << body;
  }
}

TEST_F(Slices, ThoseOfAnotherReplyDoNotCount) {
  std::string broken_off = reply_with({series("a", "1"), series("a", "2")});
  ASSERT_TRUE(take_slice(broken_off, [&](const InstantVector& slice) { joiner.add_slice(slice, request); }));
  EXPECT_THAT(read(reply_with({series("a", "7")}), 0), ElementsAre("a=7"));
}

TEST_F(Slices, OfARangeEndAtASampleOfAnotherTime) {
  const Steps one_step{WallTime(std::chrono::seconds(100)), std::chrono::seconds(15), 1};
  std::string body =
      R"({"status":"success","data":{"resultType":"matrix","result":[)"
      R"({"metric":{"app":"a"},"values":[[100,"1"]]},{"metric":{"app":"b"},"values":[[85,"2"]]},)"
      R"({"metric":{"app":"c"},"values":[[85,"2"],[100,"3"]]}]}})";
  ASSERT_TRUE(take_slice(body, one_step, [&](const InstantVector& slice) {
    in_slices = slice.size();
    joiner.add_slice(slice, request);
  }));
  EXPECT_EQ(in_slices, 1);
  const auto rest = parser.parse_range(net::ClientResponse{200, "application/json", body}, one_step, {}, 1);
  EXPECT_THAT(describe(joiner.finish(rest.value().at(0), request).at(0)), ElementsAre("a=1", "c=3"));
}

TEST_F(Slices, CountTowardsTheLimitOfSeries) {
  const net::ClientResponse rest{200, "application/json", reply_with({series("a", "1")})};
  EXPECT_TRUE(parser.parse(rest, {}, 499'999));
  EXPECT_EQ(parser.parse(rest, {}, 500'000).error().detail, "the result has more than 500000 series");
}

}  // namespace
}  // namespace trimtab::query
