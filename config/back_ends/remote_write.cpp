#include "config/back_ends/remote_write.h"

#include <algorithm>

#include "config/back_ends/access.h"
#include "core/names.h"
#include "core/text.h"
#include "net/url.h"

namespace trimtab::config {
namespace {

constexpr std::size_t most_receivers = 8;
constexpr std::size_t most_added_labels = 30;
constexpr int largest_queue_mib = 4096;

Labels read_added_labels(Section section) {
  Labels labels;
  for (const std::string_view name : section.keys()) {
    const auto value = section.text(name);
    if (!is_prometheus_label_name(name) || name == target_label || name == namespace_label) {
      section.report(name, fmt::format("{} is not a label that can be added", quote(name)));
    } else if (value && value->empty()) {
      section.report(name, "a label's value must not be empty");
    } else if (value) {
      labels.emplace(name, *value);
    }
  }
  if (labels.size() > most_added_labels) {
    section.report_missing(fmt::format("`labels` has more than {} entries", most_added_labels));
  }
  return labels;
}

query::Receiver read_receiver(Section& section) {
  section.require({"url"});
  query::Receiver receiver;
  std::vector<std::string> urls;
  if (const auto url = section.parsed("url", net::parse_url)) {
    receiver.url = urls.emplace_back(*url);
  }
  receiver.timeout =
      section.duration("timeout", Duration(1), std::chrono::minutes(10)).value_or(receiver.timeout);
  receiver.access = read_access(section, urls, Purpose::write);
  receiver.labels = read_added_labels(section.table("labels"));
  if (const auto size = section.integer("queue_size_mib", 1, largest_queue_mib)) {
    receiver.queue_size = static_cast<std::size_t>(*size) * mebibyte;
  }
  section.finish();
  return receiver;
}

}  // namespace

std::vector<query::Receiver> read_receivers(Section& root) {
  std::vector<query::Receiver> receivers;
  for (Section& section : root.tables("remote_write")) {
    if (receivers.size() == most_receivers) {
      section.report_missing(fmt::format("there can be at most {} of `[[remote_write]]`", most_receivers));
      break;
    }
    query::Receiver receiver = read_receiver(section);
    if (!receiver.url.empty() && std::ranges::count(receivers, receiver) > 0) {
      section.report("url", "an earlier `[[remote_write]]` is the same, so each sample would be sent twice");
    }
    receivers.push_back(std::move(receiver));
  }
  return receivers;
}

}  // namespace trimtab::config
