#include "core/labels.h"

#include <algorithm>

#include "core/text.h"

namespace trimtab {
namespace {

/// It sorts before any letter, and is not UTF-8.
constexpr std::string_view end_of_packed_text("\0\xff", 2);

constexpr std::size_t longest_label = 63;
constexpr std::size_t longest_subdomain = 253;

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool is_lower_or_digit(char letter) {
  return is_digit(letter) || (letter >= 'a' && letter <= 'z');
}

bool is_alphanumeric(char letter) {
  return is_lower_or_digit(letter) || (letter >= 'A' && letter <= 'Z');
}

/// Made of `is_plain` letters, with `punctuation` allowed anywhere but at the ends.
bool is_word(std::string_view text, bool (*is_plain)(char), std::string_view punctuation) {
  return !text.empty() && is_plain(text.front()) && is_plain(text.back()) &&
         std::ranges::all_of(text, [&](char letter) {
           return is_plain(letter) || punctuation.find(letter) != std::string_view::npos;
         });
}

}  // namespace

std::string pack_labels(const Labels& labels) {
  std::string packed;
  for (const auto& [name, value] : labels) {
    pack_label(packed, name, value);
  }
  return packed;
}

void pack_label(std::string& packed, std::string_view name, std::string_view value) {
  packed.append(name).append(end_of_packed_text).append(value).append(end_of_packed_text);
}

Labels unpack_labels(std::string_view packed) {
  const auto take = [&packed] {
    const std::string_view text = packed.substr(0, packed.find(end_of_packed_text));
    packed.remove_prefix(std::min(text.size() + end_of_packed_text.size(), packed.size()));
    return text;
  };
  Labels labels;
  while (!packed.empty()) {
    const std::string_view name = take();
    labels.emplace(name, take());
  }
  return labels;
}

bool is_prometheus_label_name(std::string_view name) {
  return !name.empty() && !is_digit(name.front()) && !name.starts_with("__") &&
         std::ranges::all_of(name, [](char letter) { return is_alphanumeric(letter) || letter == '_'; });
}

bool is_kubernetes_label_key(std::string_view key) {
  if (const std::size_t slash = key.find('/'); slash != std::string_view::npos) {
    if (!is_dns_subdomain(key.substr(0, slash))) {
      return false;
    }
    key.remove_prefix(slash + 1);
  }
  return !key.empty() && is_kubernetes_label_value(key);
}

bool is_kubernetes_label_value(std::string_view value) {
  return value.empty() || (value.size() <= longest_label && is_word(value, is_alphanumeric, "-_."));
}

bool is_dns_label(std::string_view name) {
  return name.size() <= longest_label && is_word(name, is_lower_or_digit, "-");
}

bool is_dns_subdomain(std::string_view name) {
  return name.size() <= longest_subdomain && std::ranges::all_of(split(name, '.'), [](std::string_view part) {
           return is_word(part, is_lower_or_digit, "-");
         });
}

}  // namespace trimtab
