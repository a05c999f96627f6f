#pragma once

#include <cstddef>

#include <protozero/types.hpp>
#include <protozero/varint.hpp>

/// The numbers of the fields in the messages of remote write 1.0.
namespace trimtab::exporter::fields {

inline constexpr protozero::pbf_tag_type request_series = 1;
inline constexpr protozero::pbf_tag_type series_label = 1;
inline constexpr protozero::pbf_tag_type series_sample = 2;
inline constexpr protozero::pbf_tag_type label_name = 1;
inline constexpr protozero::pbf_tag_type label_value = 2;
inline constexpr protozero::pbf_tag_type sample_value = 1;
inline constexpr protozero::pbf_tag_type sample_time = 2;

/// Of a field that holds that many bytes.
inline std::size_t size_of(std::size_t content) {
  return 1 + static_cast<std::size_t>(protozero::length_of_varint(content)) + content;
}

/// Writes the head of such a field, and gives the place for its bytes.
inline char* begin(char* out, protozero::pbf_tag_type field, std::size_t content) {
  *out++ =
      static_cast<char>((field << 3) | static_cast<unsigned>(protozero::pbf_wire_type::length_delimited));
  return out + protozero::add_varint_to_buffer(out, content);
}

}  // namespace trimtab::exporter::fields
