#include "net/credentials/credential_source.h"

#include <gmock/gmock.h>

#include "test/support/simulated_loop.h"

namespace trimtab::net {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

/// The body of each reply of a token service is a token for a minute, which is renewed after 40 s.
class TextSource : public testing::Test {
 protected:
  using Source = CredentialSource<std::string>;

  Source::Work ask_service(const Source::Shared& /*old*/, const Source::Deliver& deliver) {
    return http.send({.url = "http://tokens", .timeout = 1min}, [deliver](const TransferResult& result) {
      if (result) {
        deliver(Grant<std::string>{std::make_shared<const std::string>(result->body), 40s, 1min});
      } else {
        deliver(tl::unexpected(RenewalError{{result.error().message}, 3s}));
      }
    });
  }

  void get() {
    waits.push_back(source.get(5s, [this](const Source::Outcome& token) {
      heard.push_back(token ? **token : token.error().message);
    }));
  }

  void obtain(const std::string& token) {
    get();
    loop.request().answer(token);
    heard.clear();
  }

  test::SimulatedLoop loop;
  HttpClient http{loop};
  std::vector<std::string> warnings;
  Source source{loop,
                {std::bind_front(&TextSource::ask_service, this),
                 [this](const Error& error) { warnings.push_back(error.message); }, 1s}};
  std::vector<CredentialWait> waits;
  std::vector<std::string> heard;
};

TEST_F(TextSource, AllWhoWaitShareOneRenewalAndEachMayLeave) {
  get();
  get();
  get();
  waits[1].reset();
  loop.advance(5s - 1ms);
  EXPECT_THAT(heard, IsEmpty());
  loop.request().answer("a");
  loop.advance(10s);
  EXPECT_THAT(heard, ElementsAre("a", "a"));
}

TEST_F(TextSource, AWaitTimesOutAndTheLateTokenServesTheNextRequest) {
  get();
  loop.advance(5s);
  loop.request().answer("a");
  get();
  EXPECT_THAT(heard, ElementsAre("there were no credentials in time", "a"));
}

TEST_F(TextSource, RenewsAheadOfTimeAndNobodyWaitsUntilTheTokenExpires) {
  obtain("a");
  loop.advance(40s - 1ms);
  get();
  EXPECT_THAT(loop.requests(), IsEmpty());
  loop.advance(1ms);
  get();
  EXPECT_EQ(loop.requests().size(), 1);
  loop.advance(20s - 1ms);
  get();
  loop.advance(1ms);
  get();
  loop.request().answer("b");
  EXPECT_THAT(heard, ElementsAre("a", "a", "a", "b"));
}

TEST_F(TextSource, AFailedRenewalKeepsTheTokenUntilItExpiresAndThenNamesTheCause) {
  obtain("a");
  loop.advance(58s);
  get();
  loop.request().fail("down");
  get();
  loop.advance(3s - 1ms);
  get();
  EXPECT_THAT(loop.requests(), IsEmpty());
  loop.advance(1ms);
  get();
  loop.request().fail("still down");
  EXPECT_THAT(heard, ElementsAre("a", "a", "down", "still down"));
  EXPECT_THAT(warnings, ElementsAre("down"));
}

TEST_F(TextSource, ARefusedTokenIsReplacedOnceAndNotBeforeTheProviderHasRested) {
  obtain("a");
  const Source::Shared refused = source.current().value();
  source.reject(refused);
  loop.advance(1s - 1ms);
  get();
  loop.advance(1ms);
  get();
  loop.request().answer("b");
  loop.advance(2s);
  source.reject(refused);
  get();
  EXPECT_THAT(heard, ElementsAre("a", "b", "b"));
  EXPECT_THAT(loop.requests(), IsEmpty());
}

TEST_F(TextSource, StartingOverVoidsTheTokenAndARenewalButKeepsThoseWhoWait) {
  obtain("a");
  source.start_over();
  get();
  const auto outdated = loop.request();
  source.start_over();
  outdated.answer("b");
  loop.request().answer("c");
  EXPECT_THAT(heard, ElementsAre("c"));
}

TEST_F(TextSource, AWaitThatIsDroppedJustAfterTheTokenHasComeHearsNothing) {
  const CredentialWait first = source.get(5s, [this](const Source::Outcome& /*token*/) { waits.clear(); });
  get();
  loop.request().answer("a");
  EXPECT_THAT(heard, IsEmpty());
}

}  // namespace
}  // namespace trimtab::net
