#pragma once

#include <bit>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <protozero/pbf_reader.hpp>
#include <snappy.h>

namespace trimtab::test {

/// The samples in a request of remote write, each as `NAME=VALUE,... VALUE @MILLISECONDS`.
inline std::vector<std::string> written_samples(const std::string& body) {
  std::string plain;
  snappy::Uncompress(body.data(), body.size(), &plain);
  std::vector<std::string> samples;
  for (protozero::pbf_reader request(plain); request.next(1);) {
    const protozero::data_view series = request.get_view();
    std::string& text = samples.emplace_back();
    for (protozero::pbf_reader labels(series); labels.next(1);) {
      text += text.empty() ? "" : ",";
      for (protozero::pbf_reader label = labels.get_message(); label.next();) {
        text += label.tag() == 1 ? "" : "=";
        text += label.get_string();
      }
    }
    protozero::pbf_reader rest(series);
    rest.next(2);
    const protozero::data_view sample = rest.get_view();
    protozero::pbf_reader value(sample);
    protozero::pbf_reader time(sample);
    const std::uint64_t bits = value.next(1) ? value.get_fixed64() : 0;
    text += bits == 0x7ff0000000000002 ? " stale" : fmt::format(" {}", std::bit_cast<double>(bits));
    text += fmt::format(" @{}", time.next(2) ? time.get_int64() : 0);
  }
  return samples;
}

}  // namespace trimtab::test
