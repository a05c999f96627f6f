#include <gmock/gmock.h>

#include "kube/access/access_cache.h"
#include "kube/auth/kubeconfig.h"
#include "kube/json.h"
#include "test/support/temporary_folder.h"

namespace trimtab::kube {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class CredentialFiles : public testing::Test {
 protected:
  Result<Credentials> with_user(std::string_view user) const {
    return load_kubeconfig(folder.write("config", fmt::format(R"(current-context: second
contexts:
  - {{name: first, context: {{cluster: other, user: other}}}}
  - {{name: second, context: {{cluster: ours, user: me}}}}
clusters:
  - {{name: other, cluster: {{server: "https://other"}}}}
  - {{name: ours, cluster: {{server: "https://ours:6443/", certificate-authority-data: LS0tLS1CRUdJTiBY}}}}
users:
  - name: me
    user: {}
)",
                                                              user)));
  }

  test::TemporaryFolder folder;
};

TEST_F(CredentialFiles, AKubeconfigGivesItsCurrentContext) {
  folder.write("token", "abc\r\n");
  folder.write("key", "-----BEGIN KEY");
  const Credentials credentials = with_user("{tokenFile: token, client-key: key, exec: null}").value();
  EXPECT_EQ(credentials.server, "https://ours:6443");
  EXPECT_EQ(credentials.tls.authority, "-----BEGIN X");
  EXPECT_EQ(credentials.tls.key, "-----BEGIN KEY");
  EXPECT_TRUE(credentials.tls.verify_server);
  EXPECT_EQ(credentials.token, "abc");
}

TEST_F(CredentialFiles, ABadKubeconfigNamesTheCause) {
  EXPECT_THAT(with_user("{exec: {command: login}}").error().message,
              HasSubstr("line 10: `exec` needs `command` and `apiVersion`"));
  EXPECT_THAT(with_user("{tokenFile: gone}").error().message, HasSubstr("gone: No such file"));
  EXPECT_THAT(with_user(R"({token: "a\nX-Other: b"})").error().message, HasSubstr("more than one word"));
  EXPECT_THAT(with_user("{client-key-data: '!!'}").error().message, HasSubstr("not in PEM format"));
  EXPECT_THAT(with_user("{]").error().message, HasSubstr("config:10:"));
  for (const char* text : {"", "word", "[1]", "current-context: a", "{current-context: a, contexts: [1]}"}) {
    EXPECT_FALSE(load_kubeconfig(folder.write("config", text))) << text;
  }
}

TEST_F(CredentialFiles, AServiceAccount) {
  EXPECT_FALSE(load_service_account("::1", "443", folder.path()));
  folder.write("token", "abc");
  folder.write("ca.crt", "pem");
  const Credentials credentials = load_service_account("::1", "443", folder.path()).value();
  EXPECT_EQ(credentials.server, "https://[::1]:443");
  EXPECT_EQ(credentials.token, "abc");
  EXPECT_EQ(credentials.tls.authority, "pem");
}

TEST(AccessCache, ForgetsADenialSoonerThanAGrant) {
  AccessCache cache;
  cache.store("yes", true, Instant(0s));
  cache.store("no", false, Instant(0s));
  EXPECT_EQ(cache.find("no", Instant(4999ms)), false);
  EXPECT_EQ(cache.find("no", Instant(5s)), std::nullopt);
  EXPECT_EQ(cache.find("yes", Instant(29999ms)), true);
  EXPECT_EQ(cache.find("yes", Instant(30s)), std::nullopt);
}

TEST(AccessCache, TellsEveryTwoQuestionsApart) {
  const GetPath path{"/"};
  const std::vector<AccessQuestion> questions{{{"a"}, path},
                                              {{"a"}, GetPath{"/a"}},
                                              {{"", "a"}, path},
                                              {{"a", "", {"b", "c"}}, path},
                                              {{"a", "", {"bc"}}, path},
                                              {{"a", "", {"b1gc"}}, path},
                                              {{"a", "", {}, {{"b", {"c"}}}}, path},
                                              {{"a", "", {}, {{"b", {}}, {"c", {}}}}, path},
                                              {{"a"}, ListResource{"/", "", "", ""}},
                                              {{"a"}, ListResource{"", "/", "", ""}},
                                              {{"a"}, ListResource{"", "", "/", ""}},
                                              {{"a"}, ListResource{"", "", "", "/"}}};
  std::set<std::string> keys;
  std::ranges::transform(questions, std::inserter(keys, keys.end()), cache_key);
  EXPECT_EQ(keys.size(), questions.size());
}

TEST(AccessCache, IsBounded) {
  AccessCache cache;
  for (std::size_t index = 0; index < AccessCache::most_entries; ++index) {
    cache.store(std::to_string(index), true, Instant(0s));
  }
  cache.store("more", true, Instant(1s));
  EXPECT_EQ(cache.find("more", Instant(1s)), std::nullopt);
  cache.store("more", true, Instant(30s));
  EXPECT_EQ(cache.find("more", Instant(30s)), true);
}

TEST(AccessReview, CarriesTheWholeUser) {
  EXPECT_EQ(
      access_review_body({{"a\"b", "1", {"g", "h"}, {{"k", {"v", "w"}}}}, GetPath{"/apis"}}),
      R"({"apiVersion":"authorization.k8s.io/v1","kind":"SubjectAccessReview","spec":{"user":"a\"b","uid":"1",)"
      R"("groups":["g","h"],"extra":{"k":["v","w"]},"nonResourceAttributes":{"verb":"get","path":"/apis"}}})");
  EXPECT_FALSE(parse_access_review(R"({"status":{"allowed":"true"}})"));
}

}  // namespace
}  // namespace trimtab::kube
