#include "exporter/remote/write_encoder.h"

#include <array>
#include <random>
#include <set>

#include <gmock/gmock.h>

#include "test/support/written_samples.h"

namespace trimtab::exporter {
namespace {

using testing::ElementsAre;

std::vector<WriteBatch> encode_targets(WriteEncoder& encoder, const std::vector<std::string>& targets,
                                       int time) {
  SeriesTable table = encoder.new_table({});
  const FamilySamples family(table, {"m"}, 0);
  for (const std::string& target : targets) {
    table.begin_subject({{"t", target}}, {});
    family.add(1);
  }
  return encoder.encode(std::move(table), WallTime(Duration(time)));
}

TEST(WriteEncoder, LabelsAreSortedNeverEmptyAndMakeWayForThoseThatAreAdded) {
  WriteEncoder encoder;
  SeriesTable table = encoder.new_table({{"job", "trimtab"}, {"reason", "mine"}});
  const FamilySamples family(table, {"m"}, 0);
  table.begin_subject({{"z", "1"}, {"empty", ""}},
                      {{"Zone", "a"}, {"job", "own"}, {"exported_job", "older"}});
  family.add(0.5, {{"reason", "signal"}, {"action", "up"}});
  EXPECT_THAT(test::written_samples(encoder.encode(std::move(table), WallTime(Duration(7))).at(0).body),
              ElementsAre("Zone=a,__name__=m,action=up,exported_exported_job=own,exported_job=older,"
                          "exported_reason=signal,job=trimtab,reason=mine,z=1 0.5 @7"));
}

TEST(WriteEncoder, ARetiredSeriesIsMarkedOnceAndOneThatHasMovedIsNot) {
  WriteEncoder encoder;
  encode_targets(encoder, {"a", "b", "c"}, 1);
  EXPECT_THAT(test::written_samples(encode_targets(encoder, {"b", "c"}, 2).at(0).body),
              ElementsAre("__name__=m,t=b 1 @2", "__name__=m,t=c 1 @2", "__name__=m,t=a stale @2"));
  EXPECT_THAT(test::written_samples(encode_targets(encoder, {"b", "d"}, 3).at(0).body),
              ElementsAre("__name__=m,t=b 1 @3", "__name__=m,t=d 1 @3", "__name__=m,t=c stale @3"));
  EXPECT_EQ(encode_targets(encoder, {}, 4).at(0).samples, 2);
  EXPECT_TRUE(encode_targets(encoder, {}, 5).empty());
}

TEST(WriteEncoder, ExactlyTheSeriesThatHaveEndedAreMarked) {
  std::minstd_rand random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): each run is to be the same.
  WriteEncoder encoder;
  std::set<std::string> before;
  for (int cycle = 0; cycle < 200; ++cycle) {
    SeriesTable table = encoder.new_table({});
    const std::array families{FamilySamples(table, {"m"}, 0), FamilySamples(table, {"n"}, 0),
                              FamilySamples(table, {"o"}, 0)};
    for (const char* target : {"a", "b", "c", "d"}) {
      table.begin_subject({{"t", target}}, {});
      for (const FamilySamples& family : families) {
        if (random() % 3 > 0) {
          family.add(1);
        }
      }
    }
    std::set<std::string> live;
    std::vector<std::string> marked;
    for (const std::string& sample : test::written_samples(encoder.encode(std::move(table), {}).at(0).body)) {
      const std::string series = sample.substr(0, sample.find(' '));
      if (sample.ends_with("stale @0")) {
        marked.push_back(series);
      } else {
        live.insert(series);
      }
    }
    std::erase_if(before, [&](const std::string& series) { return live.contains(series); });
    EXPECT_THAT(marked, testing::UnorderedElementsAreArray(std::exchange(before, live)));
  }
}

TEST(WriteEncoder, ABatchEndsAtHalfAMebibyte) {
  const auto sizes = [](std::size_t label_size) {
    std::vector<std::string> targets(4001, std::string(label_size, 'x'));
    WriteEncoder encoder;
    std::vector<std::size_t> counts;
    for (const WriteBatch& batch : encode_targets(encoder, targets, 1)) {
      EXPECT_EQ(test::written_samples(batch.body).size(), batch.samples);
      counts.push_back(batch.samples);
    }
    return counts;
  };
  EXPECT_THAT(sizes(1), ElementsAre(4001));
  // With the other label, the sample and their heads, each of these takes 256 bytes.
  EXPECT_THAT(sizes(216), ElementsAre(2048, 1953));
}

}  // namespace
}  // namespace trimtab::exporter
