#include "exporter/remote/write_encoder.h"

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

TEST(WriteEncoder, BatchesAreBoundedInSamplesAndInSize) {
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
  EXPECT_THAT(sizes(1), ElementsAre(2000, 2000, 1));
  EXPECT_THAT(sizes(1000), testing::Each(testing::Le(512)));
}

}  // namespace
}  // namespace trimtab::exporter
