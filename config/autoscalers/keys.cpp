#include "config/autoscalers/keys.h"

#include <algorithm>
#include <cctype>

#include "core/text.h"

namespace trimtab::config {
namespace {

using Form = SpecKey::Form;

class SpecFilter {
 public:
  SpecFilter(Spelling spelling, Problems& problems) : spelling_(spelling), problems_(problems) {}

  Table filter(const Table& table, const SpecKey& known,
               const std::vector<std::string_view>& elsewhere = {}) {
    std::vector<Member> members;
    for (const Member& member : table.members()) {
      const auto key =
          std::ranges::find(known.inner, member.key, [this](const SpecKey& each) { return spelled(each); });
      if (key != known.inner.end()) {
        members.push_back({std::string(key->key), member.key_place, filter(member.value, *key)});
      } else if (std::ranges::count(elsewhere, member.key) == 0) {
        report_unknown(member, known, elsewhere);
      }
    }
    return Table(std::move(members));
  }

 private:
  std::string spelled(const SpecKey& key) const {
    return spelling_ == Spelling::fields ? key.field() : std::string(key.key);
  }

  void report_unknown(const Member& member, const SpecKey& known, std::vector<std::string_view> candidates) {
    std::vector<std::string> names;
    std::ranges::transform(known.inner, std::back_inserter(names),
                           [this](const SpecKey& each) { return spelled(each); });
    candidates.insert(candidates.end(), names.begin(), names.end());
    problems_.insert(
        {member.key_place, fmt::format("an Autoscaler has no key `{}` here; the nearest that it has is `{}`",
                                       printable(member.key), nearest(member.key, candidates))});
  }

  Value refuse(const Value& value, const SpecKey& key, std::string_view complaint) {
    problems_.insert({value.place, fmt::format("`{}` {}", spelled(key), complaint)});
    return {false, value.place};
  }

  /// What is no table is left for the schema to report.
  Value filter_entry(const Value& value, const SpecKey& key) {
    return value.is<Table>() ? Value{filter(*value.as<Table>(), key), value.place} : value;
  }

  Value filter_list(const Value& value, const SpecKey& key) {
    const auto* entries = value.as<Array>();
    if (entries == nullptr || entries->size() > most_entries_in_spec ||
        !std::ranges::all_of(*entries, &Value::is<Table>)) {
      return refuse(
          value, key,
          fmt::format("must be a list of at most {} entries that each have keys", most_entries_in_spec));
    }
    Array filtered;
    std::ranges::transform(*entries, std::back_inserter(filtered),
                           [&](const Value& entry) { return filter_entry(entry, key); });
    return {std::move(filtered), value.place};
  }

  Value filter_map(const Value& value, const SpecKey& key) {
    std::vector<Member> entries = value.as<Table>()->members();
    if (entries.size() > most_entries_in_spec) {
      return refuse(value, key, fmt::format("has more than {} entries", most_entries_in_spec));
    }
    for (Member& entry : entries) {
      entry.value =
          key.form == Form::map_of_tables ? filter_entry(entry.value, key) : filter_text(entry.value, key);
    }
    return {Table(std::move(entries)), value.place};
  }

  Value filter_text(const Value& value, const SpecKey& key) {
    const bool is_too_long =
        value.is<std::string>() && value.as<std::string>()->size() > longest_text_in_spec;
    return is_too_long ? refuse(value, key, fmt::format("is longer than {} bytes", longest_text_in_spec))
                       : value;
  }

  Value filter(const Value& value, const SpecKey& key) {
    if (key.form == Form::list_of_tables) {
      return filter_list(value, key);
    }
    if (!value.is<Table>()) {
      return filter_text(value, key);
    }
    if (key.form == Form::map_of_tables || key.form == Form::map_of_texts) {
      return filter_map(value, key);
    }
    return key.inner.empty() ? refuse(value, key, "takes a plain value, and no keys")
                             : filter_entry(value, key);
  }

  Spelling spelling_;
  Problems& problems_;
};

}  // namespace

std::string camel_case(std::string_view key) {
  std::string result;
  for (std::size_t index = 0; index < key.size(); ++index) {
    const bool joins_words = key[index] == '_' && index > 0 && index + 1 < key.size();
    result +=
        joins_words ? static_cast<char>(std::toupper(static_cast<unsigned char>(key[++index]))) : key[index];
  }
  return result;
}

std::string SpecKey::field() const {
  return own_field.empty() ? camel_case(key) : std::string(own_field);
}

Table listed_members(const Table& table, const SpecKey& known, Spelling spelling, Problems& problems,
                     const std::vector<std::string_view>& elsewhere) {
  return SpecFilter(spelling, problems).filter(table, known, elsewhere);
}

}  // namespace trimtab::config
