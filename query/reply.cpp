#include "query/reply.h"

#include <algorithm>
#include <array>

#include <simdjson.h>

#include "core/number.h"
#include "core/text.h"

namespace trimtab::query {
namespace {

using Node = simdjson::simdjson_result<simdjson::dom::element>;

constexpr std::size_t most_series = 500'000;
constexpr std::size_t usual_most_labels = 12;
constexpr std::size_t deepest_nesting = 64;

tl::unexpected<Fault> too_many_series() {
  return make_fault(FaultKind::query_error, fmt::format("the result has more than {} series", most_series));
}

std::string_view text_of(const Node& node) {
  std::string_view text;
  return node.get(text) == simdjson::SUCCESS ? text : "";
}

tl::unexpected<Fault> malformed(std::string_view what) {
  return make_fault(FaultKind::query_error, fmt::format("the reply is not Prometheus's: {}", what));
}

/// What a proxy, or a Prometheus that is starting or overloaded, answers with.
bool means_unavailable(int status) {
  return status == 429 || (status >= 502 && status <= 504);
}

/// From `[time, "value"]`.
Verdict read_sample(const Node& sample) {
  const auto value = parse_sample_value(text_of(sample.at(1)));
  if (!value) {
    return malformed("a sample has no number");
  }
  return *value;
}

Fault native_histogram() {
  return {FaultKind::query_error,
          "the result is a native histogram; make it a number, as with histogram_count()"};
}

std::optional<Fault> add_sample(const Node& series, const Node& sample, InstantVector& vector) {
  const Verdict value = read_sample(sample);
  simdjson::dom::object labels;
  if (!value || series["metric"].get(labels) != simdjson::SUCCESS) {
    return value ? malformed("a series has no labels").value() : value.error();
  }
  for (const auto [name, text] : labels) {
    vector.add_label(name, text_of(simdjson::dom::element(text)));
  }
  vector.end_series(*value);
  return std::nullopt;
}

std::optional<Fault> read_series(const Node& series, InstantVector& vector) {
  const Node sample = series["value"];
  if (sample.error() != simdjson::SUCCESS && series["histogram"].error() == simdjson::SUCCESS) {
    return native_histogram();
  }
  return add_sample(series, sample, vector);
}

std::optional<Fault> read_range_series(const Node& series, const Steps& steps,
                                       std::vector<InstantVector>& vectors) {
  simdjson::dom::array samples;
  if (series["histograms"].error() == simdjson::SUCCESS) {
    return native_histogram();
  }
  if (series["values"].get(samples) != simdjson::SUCCESS) {
    return malformed("a series has no `values`").value();
  }
  for (simdjson::dom::element element : samples) {
    const Node sample = simdjson::dom::element(element);
    double time = 0;
    if (sample.at(0).get(time) != simdjson::SUCCESS) {
      return malformed("a sample has no time").value();
    }
    const auto step = steps.step_at(time);
    if (auto failure = step ? add_sample(series, sample, vectors[*step]) : std::nullopt) {
      return failure;
    }
  }
  return std::nullopt;
}

RangeReply read_matrix(const Node& data, const Steps& steps, std::size_t in_slices) {
  simdjson::dom::array all;
  if (text_of(data["resultType"]) != "matrix" || data["result"].get(all) != simdjson::SUCCESS) {
    return malformed("the result of a range query is not a matrix");
  }
  if (in_slices + all.size() > most_series) {
    return too_many_series();
  }
  std::vector<InstantVector> vectors(static_cast<std::size_t>(steps.count));
  vectors.front().in_slices = in_slices;
  for (simdjson::dom::element series : all) {
    if (auto failure = read_range_series(simdjson::dom::element(series), steps, vectors)) {
      return tl::unexpected(std::move(*failure));
    }
  }
  return vectors;
}

Reply read_vector(const Node& result, std::size_t in_slices) {
  simdjson::dom::array all;
  if (result.get(all) != simdjson::SUCCESS) {
    return malformed("`result` is not an array");
  }
  if (in_slices + all.size() > most_series) {
    return too_many_series();
  }
  InstantVector vector;
  vector.in_slices = in_slices;
  if (simdjson::dom::object labels; all.at(0)["metric"].get(labels) == simdjson::SUCCESS) {
    vector.reserve(all.size(), std::min(labels.size(), usual_most_labels));
  }
  for (simdjson::dom::element series : all) {
    if (auto failure = read_series(simdjson::dom::element(series), vector)) {
      return tl::unexpected(std::move(*failure));
    }
  }
  return vector;
}

Reply read_scalar(const Node& result) {
  const Verdict value = read_sample(result);
  if (!value) {
    return tl::unexpected(value.error());
  }
  InstantVector vector;
  vector.end_series(*value);
  return vector;
}

Reply read_data(const Node& data, std::size_t in_slices) {
  const std::string_view type = text_of(data["resultType"]);
  if (type == "vector") {
    return read_vector(data["result"], in_slices);
  }
  if (type == "scalar") {
    return read_scalar(data["result"]);
  }
  if (type == "matrix") {
    return make_fault(FaultKind::query_error,
                      "the result is a matrix; wrap the range in a function such as rate()");
  }
  return type.empty() ? malformed("it has no `resultType`")
                      : make_fault(FaultKind::query_error,
                                   fmt::format("the result is a {}, not a number", printable(type)));
}

/// A remark on the expression is, unless it says that series were dropped. Any other warning may be about a
/// store that did not answer. A proxy may put its own words around either.
bool is_harmless(std::string_view warning, std::span<const std::string> ignored) {
  constexpr std::array<std::string_view, 3> remarks{"PromQL warning:", "PromQL info:", "annotations omitted"};
  const auto has = [&](std::string_view part) { return warning.find(part) != std::string_view::npos; };
  return std::ranges::any_of(ignored, has) ||
         (std::ranges::any_of(remarks, has) && !has("mix of histograms and floats"));
}

std::optional<std::string> sign_of_missing_data(const Node& root, std::span<const std::string> ignored) {
  if (bool partial = false; root["isPartial"].get(partial) == simdjson::SUCCESS && partial) {
    return "the reply is marked as partial";
  }
  simdjson::dom::array warnings;
  if (root["warnings"].get(warnings) != simdjson::SUCCESS) {
    return std::nullopt;
  }
  for (simdjson::dom::element warning : warnings) {
    const std::string_view text = text_of(simdjson::dom::element(warning));
    if (!is_harmless(text, ignored)) {
      return "the reply has a warning: " + printable(text);
    }
  }
  return std::nullopt;
}

/// Gives the `data` of a whole and successful reply.
tl::expected<Node, Fault> read_response(const net::ClientResponse& response, const Node& root,
                                        std::span<const std::string> ignored_warnings) {
  const FaultKind kind = means_unavailable(response.status) ? FaultKind::unreachable : FaultKind::query_error;
  const std::string_view status = text_of(root["status"]);
  if (status == "error") {
    return make_fault(kind,
                      printable(fmt::format("{}: {}", text_of(root["errorType"]), text_of(root["error"]))));
  }
  // The body is never quoted: an error page may repeat the request's credentials.
  const std::string type =
      response.content_type.empty() ? "no content type" : printable(response.content_type);
  if (response.status != 200) {
    return make_fault(kind, fmt::format("HTTP {} with {}", response.status, type));
  }
  if (root.error() == simdjson::DEPTH_ERROR) {
    return make_fault(kind, fmt::format("the reply is nested more than {} deep", deepest_nesting));
  }
  if (root.error() == simdjson::MEMALLOC) {
    return make_fault(kind, "there is not enough memory to read the reply");
  }
  if (root.error() != simdjson::SUCCESS) {
    return make_fault(kind, fmt::format("the reply ({}) is not complete, valid JSON", type));
  }
  if (status != "success") {
    return malformed("it has no `status`");
  }
  if (auto sign = sign_of_missing_data(root, ignored_warnings)) {
    return make_fault(FaultKind::partial, std::move(*sign));
  }
  return root["data"];
}

/// A parser keeps the memory that its largest document took, which after a freak is too much.
void fit(simdjson::dom::parser& json, std::size_t size) {
  if (json.capacity() == 0 || json.capacity() > std::max(32 * mebibyte, 4 * size)) {
    json = simdjson::dom::parser();
    // If there is no memory, parsing says so.
    std::ignore = json.allocate(size, deepest_nesting);
  }
}

tl::expected<Node, Fault> read_transfer(const net::TransferResult& transfer, simdjson::dom::parser& json,
                                        std::span<const std::string> ignored_warnings) {
  if (!transfer) {
    const bool is_silent = transfer.error().kind == net::TransferFailure::Kind::no_answer;
    return make_fault(is_silent ? FaultKind::unreachable : FaultKind::query_error, transfer.error().message);
  }
  fit(json, transfer->body.size());
  return read_response(*transfer, json.parse(transfer->body), ignored_warnings);
}

}  // namespace

std::optional<double> parse_sample_value(std::string_view text) {
  return parse_number<double>(text.substr(text.starts_with('+') ? 1 : 0));
}

void InstantVector::reserve(std::size_t series, std::size_t labels_of_each) {
  ends_.reserve(series);
  labels_.reserve(series * labels_of_each);
}

const Fault* fault_of(const Reply& reply) {
  if (!reply) {
    return &reply.error();
  }
  return reply->partial ? &*reply->partial : nullptr;
}

struct ReplyParser::State {
  simdjson::dom::parser json;
};

ReplyParser::ReplyParser() : state_(std::make_unique<State>()) {}

ReplyParser::~ReplyParser() = default;

Reply ReplyParser::parse(const net::TransferResult& transfer, std::span<const std::string> ignored_warnings,
                         std::size_t in_slices) {
  return read_transfer(transfer, state_->json, ignored_warnings).and_then([&](const Node& data) {
    return read_data(data, in_slices);
  });
}

Reply ReplyParser::parse_partial(const std::string& body, std::size_t in_slices) {
  fit(state_->json, body.size());
  return read_data(state_->json.parse(body)["data"], in_slices);
}

RangeReply ReplyParser::parse_range(const net::TransferResult& transfer, const Steps& steps,
                                    std::span<const std::string> ignored_warnings, std::size_t in_slices) {
  return read_transfer(transfer, state_->json, ignored_warnings).and_then([&](const Node& data) {
    return read_matrix(data, steps, in_slices);
  });
}

}  // namespace trimtab::query
