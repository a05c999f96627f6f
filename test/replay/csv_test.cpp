#include "replay/trace/csv/csv.h"

#include <gmock/gmock.h>

#include "core/text.h"

namespace trimtab::replay {
namespace {

using namespace std::chrono_literals;
using testing::StartsWith;

constexpr WallTime first(1'768'446'240s);  // 2026-01-15T03:04:00Z
constexpr const char* clean = "2026-01-15T03:04:00Z 1234.5 2 30.25";

std::string text_of(const Cell& cell) {
  return std::holds_alternative<double>(cell) ? fmt::format("{}", std::get<double>(cell)) : "_";
}

/// The first time and the load in each minute, or else the error.
std::string read(const std::string& bytes, cctz::time_zone zone = cctz::utc_time_zone()) {
  const auto csv = read_csv(bytes, {{"load", "current"}, {"load"}, zone});
  if (!csv) {
    return csv.error().message;
  }
  std::string result = format_exact_time(csv->first);
  for (WallTime time = csv->first; time <= csv->last; time += 1min) {
    result += ' ' + text_of(csv->table.at("load").series.front().at(time));
  }
  return result;
}

std::string with_times(std::string_view pattern) {
  const auto time = [&](int minute) { return fmt::format(fmt::runtime(pattern), minute); };
  return fmt::format("time,load\n{},1234.5\n{},2\n{},30.25\n", time(4), time(5), time(6));
}

TEST(Csv, ReadsWhatPeopleExport) {
  const std::string plain = "{0},1234.5\n{1},2\n{2},30.25\n";
  for (const std::string& pattern : std::vector<std::string>{
           "time,load\n" + plain,
           plain,
           "\xEF\xBB\xBF\"Time\",\"LOAD\"\r\n\"{0}\",\"1234.5\"\r\n\"{1}\",\"2\"\r\n\"{2}\",\"30.25\"",
           "time,load\r{0},1234.5\r{1},2\r{2},30.25\r",
           "Time;Load\n{0};1234,5\n{1};2\n{2};30,25\n",
           "Time;Load\n{0};1.234,50\n{1};2,00\n{2};30,25\n",
           "time,load\n{0},\"1,234.5\"\n{1},2\n{2},3.025e1\n",
           "time,load\n{0},\"1234,5\"\n{1},2\n{2},\"30,25\"\n",
           "time\tload\n{0}\t1234.5\n{1}\t2\n{2}\t30.25\n",
           "id,created,load\n1,{0},1234.5\n2,{1},2\n3,{2},30.25\n",
           ",Zeit,load\n0,{0},1234.5\n1,{1},2\n2,{2},30.25\n",
           "Time,Metric,Value\n{0},a,1234.5\n{1},a,2\n{2},a,30.25\n",
           "sep=;\ntime;load\n{0};1234.5\n{1};2\n{2};30.25\n",
           "Requests, by minute\n\ntime,load\n" + plain,
           "time , load,\n\n{0} , 1234.5,\n,,\n{1},2,\n\n{2},30.25,\n\n",
           "time,load\n{2},30.25\n{1},2\n{0},1234.5\n",
           "load,note,timestamp\n1234.5,\"a,\nb\",{0}\n2,,{1}\n30.25,x,{2}\n",
           "\"Time\",\"sum(rate(requests{{job=\"\"a\"\"}}[1m]))\"\n" + plain,
           "time,load\n{0},1234.5\n{1},2\ntime,load\n{1},2\n{2},30.25\n",
       }) {
    EXPECT_EQ(read(fmt::format(fmt::runtime(pattern), "2026-01-15 03:04:00", "2026-01-15 03:05:00",
                               "2026-01-15 03:06:00")),
              clean)
        << pattern;
  }
}

TEST(Csv, ReadsUtf16) {
  std::string bytes = "\xFF\xFE";
  for (const char letter : with_times("2026-01-15 03:0{}:00")) {
    bytes += {letter, '\0'};
  }
  EXPECT_EQ(read(bytes), clean);
}

TEST(Csv, ReadsTimesInTheirUsualForms) {
  for (const char* pattern :
       {"2026-01-15T03:0{}:00Z", "2026-01-15t03:0{}:00.000z", "2026-01-15T04:0{}:00+01:00",
        "2026-01-15 03:0{}", "15.01.2026 03:0{}:00", "15 Jan 2026 03:0{} utc", "15/01/2026 03:0{}",
        "1/15/26 3:0{}", "15.01.26 03:0{}", "1/15/2026 3:0{}:00 AM"}) {
    EXPECT_EQ(read(with_times(pattern)), clean) << pattern;
  }
  for (const char* unit : {"", "000", ".0"}) {
    EXPECT_EQ(
        read(fmt::format("time,load\n1768446240{0},1234.5\n1768446300{0},2\n1768446360{0},30.25", unit)),
        clean);
  }
}

TEST(Csv, TheZoneIsForTimesThatNameNone) {
  const cctz::time_zone zone = cctz::fixed_time_zone(2h);
  EXPECT_EQ(read(with_times("2026-01-15 05:0{}:00"), zone), clean);
  EXPECT_EQ(read(with_times("2026-01-15T03:0{}:00Z"), zone), clean);
}

TEST(Csv, TheHeaderMayNameTheZone) {
  for (const auto& [zone, time] :
       {std::pair("UTC", "03:04"), {"UTC+02:00", "05:04"}, {"GMT-3", "00:04"}, {"UTC+5:30", "08:34"}}) {
    EXPECT_EQ(read(fmt::format("Time ({}),load\n2026-01-15 {},1", zone, time), cctz::fixed_time_zone(9h)),
              "2026-01-15T03:04:00Z 1")
        << zone;
  }
}

TEST(Csv, NotesALongGapAndAZoneThatItCannotRead) {
  const auto notes = [](std::string_view text) { return read_csv(text, {{"load"}}).value().notes; };
  EXPECT_THAT(notes("time (s),load\n0,1\n60,1\n120,1\n600,1"), testing::IsEmpty());
  EXPECT_THAT(
      notes("time,load\n0,1\n60,1\n120,1\n86520,1"),
      testing::ElementsAre(
          "The file's longest gap is 1d, in which the values of the row at 1970-01-01T00:02:00Z are used."));
  EXPECT_THAT(notes("Time (CET),load\n2026-01-15 03:04,1"),
              testing::ElementsAre(StartsWith(R"(The header says "cet")")));
}

TEST(Csv, ARowStandsUntilTheNextAndBadValuesStayBad) {
  EXPECT_EQ(read("time,load\n0,1\n120,\n180,NaN\n240,+Inf\n300,-5\n360,null"),
            "1970-01-01T00:00:00Z 1 1 _ nan inf -5 _");
}

TEST(Csv, NamesTheLineAndTheCause) {
  for (const auto& [text, error] : std::vector<std::pair<std::string, std::string>>{
           {"", "1: there is no header"},
           {std::string("PK\3\4\0", 5), "1: this is not a text file"},
           {"time,load\n", "1: no row follows the header"},
           {"time,load\n0,1\n\n60,12 req/s", R"(4: "12 req/s" in the column "load" is not a number)"},
           {"time,load\n0,1\nTotal,2", R"(3: "Total" is not a time)"},
           {"time,load\n0,1\n2026-02-30 00:00:00,2", R"(3: "2026-02-30 00:00:00" is not a time)"},
           {"time,load\n0,1\n1.76845E+12,2", R"(3: "1.76845E+12" is not a time)"},
           {"time,load\n0,1\n60,2,5", "3: the row has 3 cells, and the header has 2; a number with a comma"},
           {"time,load\n0,1\n60", "3: the row has 1 cell, and the header has 2"},
           {"time,load\n0,1\n60,\"2\n120,3", "3: a quote is opened here and never closed"},
           {"time,load\n0,1\n0,2", R"(3: "0" is on line 2 too, with another value)"},
           {"time,load,Load\n0,1,2", R"(1: several columns are named "load")"},
           {"time,load\n01/02/2026 03:04,1", R"(2: in "01/02/2026 03:04", the day or the month could)"},
           {"time,load\n0,1\n60,\"1,234\"", R"(3: in "1,234", the mark could be a decimal one)"},
           {"time;load\n0;1\n60;1.234", R"(3: in "1.234", the mark could be a decimal one)"},
           {"time\tload\n0\t980\n60\t1.201", R"(3: in "1.201", the mark could be a decimal one)"},
           {"date,load\n20260102,1\n20260103,2", R"(2: "20260102" could be Unix seconds or a date)"},
           {"date,load\n2026010223,1", R"(2: "2026010223" could be Unix seconds or a date)"},
           {"date,time,load\n2026-01-02,03:04:05,1", R"(2: "03:04:05" is a time of day)"},
           {"time,load,current\n0,1,2\ntime,current,load\n60,2,1", R"(3: "time" is not a time)"},
           {"time,metric,value\n0,load,1\n5,current,2", R"(3: the column "metric" names a second series)"},
           {"time,load\n46037.125,1", R"(2: "46037.125" could be Unix seconds or a spreadsheet's)"},
           {"time,load\n0,1\n60," + std::string(2 << 20, '1'), "3: the row is longer than"},
           {"time,load\n0,1\n60" + std::string(10'001, ',') + "1", "3: the row has more than 10000 cells"},
       }) {
    EXPECT_THAT(read(text), StartsWith(error));
  }
}

TEST(Csv, AFactIsNoLoneValueColumn) {
  const auto csv = read_csv("time,ready,Current,rps\n1768446240,1,2,3", {{"load", "current"}, {"load"}});
  ASSERT_TRUE(csv);
  EXPECT_EQ(csv->table.at("load").series.front().at(first), Cell(3.0));
  EXPECT_EQ(csv->table.at("current").series.front().at(first), Cell(2.0));
}

}  // namespace
}  // namespace trimtab::replay
