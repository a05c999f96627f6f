// libFuzzer's entry into every parser. `--parser=NAME` chooses one, and seeds/NAME has its first inputs.

#include <array>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <map>
#include <span>

#include "config/autoscalers/files.h"
#include "config/import/import.h"
#include "config/load.h"
#include "core/notation/cron.h"
#include "core/notation/promql.h"
#include "core/notation/selector.h"
#include "core/text.h"
#include "kube/autoscalers/autoscaler.h"
#include "kube/json.h"
#include "kube/watch/object_reader.h"
#include "kube/watch/store.h"
#include "kube/watch/watch_format.h"
#include "net/client/reply_reader.h"
#include "net/credentials/token_reply.h"
#include "net/server/request_reader.h"
#include "query/join.h"
#include "query/slice.h"
#include "replay/rule_test/notation.h"
#include "replay/trace/csv/csv.h"

namespace trimtab {
namespace {

using namespace std::chrono_literals;

void require(bool holds, std::string_view what) {
  if (!holds) {
    std::cerr << "does not hold: " << what << '\n';
    std::abort();
  }
}

void selector(std::string_view text) {
  if (const auto parsed = Selector::parse(text)) {
    const std::string* required = parsed->required_value("a");
    require(!parsed->matches({{"a", "1"}, {"b", "x"}}) || required == nullptr || *required == "1",
            "only the required value matches");
  }
}

void duration(std::string_view text) {
  if (const auto parsed = parse_duration(text)) {
    require(parse_duration(format_duration(*parsed)).value_or(-1ms) == *parsed, "it reads what it writes");
  }
}

void cron(std::string_view text) {
  if (const auto parsed = Cron::parse(text)) {
    const cctz::civil_minute until = cctz::civil_minute(2100, 3, 1) + (9973 * std::ssize(text));
    const auto latest = parsed->latest(until);
    require(latest && *latest <= until && parsed->latest(*latest) == latest, "it names some earlier minute");
  }
}

void promql(std::string_view text) {
  const auto unbalanced = find_unbalanced(text);
  require(unbalanced || !find_unbalanced(fmt::format("sum({}\n)", text)),
          "brackets around it change nothing");
  require(!unbalanced || std::cmp_less_equal(unbalanced->line, std::ranges::count(text, '\n') + 1),
          "the line is one of the query's");
  for (const RangeSelector& found : range_selectors(text)) {
    require(found.range <= longest_range(text), "no range is longer than the longest");
  }
  if (const auto matchers = parse_matchers(text)) {
    require(!find_unbalanced(series_in_promql("up", *matchers)), "matchers stay inside their braces");
  }
}

void walk(const replay::Series& series) {
  require(std::ranges::is_sorted(series.runs, {}, &replay::Series::Run::from), "the oldest value is first");
  if (!series.runs.empty()) {
    series.at(series.runs.front().from);
    series.at(series.end());
  }
}

void csv(std::string_view bytes) {
  if (const auto read = replay::read_csv(bytes, {{"load", "current", "state"}, {"load"}})) {
    require(read->first <= read->last, "it ends after it begins");
    for (const auto& [name, column] : read->table) {
      std::ranges::for_each(column.series, walk);
    }
  }
}

void notation(std::string_view text) {
  for (const bool words : {false, true}) {
    replay::parse_series(text, {WallTime(), 15s, words}).map(walk);
  }
}

void describe(const query::InstantVector& vector, std::string& text) {
  for (std::size_t index = 0; index < vector.size(); ++index) {
    for (const auto& [name, value] : vector[index].labels) {
      pack_label(text, name, value);
    }
    text += fmt::format("={}\n", vector[index].value);
  }
}

void reply_in_slices(std::string body) {
  query::ReplyParser parser;
  std::string whole;
  std::string sliced;
  const auto read_into = [&](std::string& text) {
    return parser.parse(net::ClientResponse{200, "", body}).map([&](const auto& read) {
      describe(read, text);
    });
  };
  const bool is_valid = read_into(whole).has_value();
  query::take_slice(body, [&](const query::InstantVector& slice) { describe(slice, sliced); });
  require(!is_valid || (read_into(sliced) && sliced == whole), "slices have what the whole has");
}

void reply(std::string_view body) {
  reply_in_slices(std::string(body));
  const net::TransferResult transfer = net::ClientResponse{200, "application/json", std::string(body)};
  query::ReplyParser parser;
  const query::Reply instant = parser.parse(transfer);
  const rules::Join each{"app", "ns"};
  rules::Answer::Order order;
  for (const rules::SeriesGrouping& grouping :
       {rules::SeriesGrouping{}, rules::SeriesGrouping{.each = each},
        rules::SeriesGrouping{.each = each, .text_label = "state"},
        rules::SeriesGrouping{.series = rules::SeriesGrouping::Series::apart}}) {
    const rules::Answer answer = query::Joiner(grouping).finish(instant, order);
    for (const TargetId& target : answer.targets()) {
      require(!answer.values_for(target).empty(), "each group is found");
    }
  }
  const auto range = parser.parse_range(transfer, {WallTime(), 15s, 4});
  require(!range || range->size() == 4, "there is a vector for each step");
}

/// The line may be an event or a list.
void read_into(kube::Store& store, const kube::ObjectReader& reader, std::string_view line) {
  std::vector<kube::Revision> listed;
  const auto add = [&](const kube::JsonView& item) {
    return reader.read(item).map([&](kube::Revision&& read) { listed.push_back(std::move(read)); });
  };
  kube::EventParser parser;
  if (const auto event = parser.parse(line)) {
    std::ignore = kube::config_map_data(event->object);
    std::ignore = kube::read_autoscaler_object(event->object);
    if (auto revision = reader.read(event->object)) {
      if (event->type == kube::WatchEvent::Type::deleted) {
        revision->object.reset();
      }
      store.put(std::move(*revision));
    }
  } else if (kube::read_page(line, add)) {
    store.replace(std::move(listed));
  }
}

void watch(std::string_view stream) {
  using Use = kube::WatchSpec::Use;
  const auto specs =
      std::to_array<kube::WatchSpec>({{{"apps", "Deployment"}},
                                      {{"apps", "StatefulSet"}},
                                      {{"argoproj.io", "Rollout"}},
                                      {{"leaderworkerset.x-k8s.io", "LeaderWorkerSet"}},
                                      {{"workloads.x-k8s.io", "RoleBasedGroup"}, Use::groups},
                                      {{"temporal.io", "WorkerDeployment"}, Use::versions},
                                      {{"autoscaling", "HorizontalPodAutoscaler"}, Use::hpas}});
  for (const kube::WatchSpec& spec : specs) {
    const kube::ObjectReader reader(spec, {});
    kube::Store store;
    for (const std::string_view line : split(stream, '\n')) {
      read_into(store, reader, line);
    }
    for (const auto& [id, entry] : store.entries()) {
      require(!id.name.empty(), "every object has a name");
    }
  }
}

void request_in_steps(std::string_view bytes, std::size_t step) {
  net::RequestReader reader;
  for (std::size_t start = 0; start < bytes.size(); start += step) {
    reader.add(bytes.substr(start, step));
    auto next = reader.next();
    for (; next && *next != nullptr; next = reader.next()) {
      for (const auto& [name, value] : (*next)->headers) {
        require(name == lower_case(name) && value.find('\n') == std::string_view::npos,
                "a header is one line");
      }
    }
    if (!next) {
      return;
    }
  }
}

void request(std::string_view bytes) {
  for (const std::size_t step : {std::size_t{1}, 2 + bytes.size() % 16, bytes.size()}) {
    request_in_steps(bytes, step);
  }
}

void response(std::string_view bytes) {
  const net::ClientRequest request{.size_limit = 100};
  for (const std::size_t step : {std::size_t{1}, 2 + (bytes.size() % 16), bytes.size()}) {
    std::size_t total = 0;
    net::ReplyBody body(request, total);
    net::ReplyReader reader(body);
    std::optional<net::TransferResult> read;
    for (std::size_t start = 0; !read && start < bytes.size(); start += step) {
      read = reader.add(bytes.substr(start, step));
    }
    const net::TransferResult result = read ? *read : reader.end();
    require(!result || (result->body.size() <= request.size_limit && total == 0),
            "the body is within its limit");
  }
}

void configuration(std::string_view text) {
  const config::Loaded loaded =
      config::parse(std::array{config::SourceFile{"file", std::string(text)}}, "file");
  require(loaded || !loaded.error().empty(), "a refusal has a cause");
}

void objects(std::string_view text) {
  const config::SourceFile file{"file", std::string(text)};
  const config::Loaded loaded = config::with_autoscalers(std::nullopt, std::array{file});
  require(loaded || !loaded.error().empty(), "a refusal has a cause");
  config::ImportInput input;
  input.add_yaml(file);
  const config::Import yaml = config::import_objects(input, {config::ImportFormat::yaml, "default"});
  require(
      !yaml.is_whole || config::with_autoscalers(std::nullopt, std::array{config::SourceFile{"", yaml.text}}),
      "imported objects are valid");
  const config::Import toml = config::import_objects(input, {config::ImportFormat::toml});
  require(!toml.is_whole || config::parse(std::array{config::SourceFile{"", toml.text}}, ""),
          "an imported configuration is valid");
}

void token(std::string_view body) {
  const auto fits_a_header = [](const std::string& text) { return net::clean_token(text) == text; };
  for (const int status : {200, 400}) {
    const net::ClientResponse response{status, "text/plain", std::string(body)};
    if (const auto issued = net::read_oauth_reply(response, {})) {
      require(status == 200 && fits_a_header(std::get<net::Bearer>(issued->secret).token),
              "a token is one word");
    }
    for (const auto& issued : {net::read_sts_reply(response, ""), net::read_container_reply(response, "")}) {
      require(!issued || fits_a_header(std::get<net::AwsKeys>(issued->secret).session_token),
              "so is a session's");
    }
  }
}

void (*chosen)(std::string_view) = nullptr;

}  // namespace
}  // namespace trimtab

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): as libFuzzer declares them.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  using namespace trimtab;
  const std::map<std::string_view, decltype(chosen)> parsers{{"--parser=selector", selector},
                                                             {"--parser=duration", duration},
                                                             {"--parser=csv", csv},
                                                             {"--parser=notation", notation},
                                                             {"--parser=reply", reply},
                                                             {"--parser=watch", watch},
                                                             {"--parser=objects", objects},
                                                             {"--parser=request", request},
                                                             {"--parser=cron", cron},
                                                             {"--parser=promql", promql},
                                                             {"--parser=response", response},
                                                             {"--parser=token", token},
                                                             {"--parser=configuration", configuration}};
  for (const std::string_view argument : std::span(*arguments, static_cast<std::size_t>(*count))) {
    chosen = parsers.contains(argument) ? parsers.at(argument) : chosen;
  }
  require(chosen != nullptr, "--parser names a folder in test/fuzz/seeds");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  trimtab::chosen({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
