#include "config/import/fields.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/notation/duration.h"
#include "core/number.h"
#include "core/overloaded.h"
#include "core/text.h"
#include "kube/pods/pod_reader.h"

namespace trimtab::config {
namespace {

/// `${NAME:-default}` gives its default, and `${MY_NAME}` gives `my-name`.
std::string with_stand_ins(std::string text) {
  for (std::size_t start = text.find("${"); start != std::string::npos; start = text.find("${", start)) {
    const std::size_t end = std::min(text.find('}', start), text.size());
    const std::string inner = text.substr(start + 2, end - start - 2);
    const std::size_t colon = inner.find(':');
    std::string stand_in = lower_case(inner);
    std::ranges::replace(stand_in, '_', '-');
    stand_in = colon == std::string::npos ? stand_in : inner.substr(std::min(colon + 2, inner.size()));
    text.replace(start, end + 1 - start, stand_in);
    start += stand_in.size();
  }
  return text;
}

}  // namespace

struct Fields::Log {
  enum class Use : std::uint8_t { looked_at, passed_over };

  std::map<const Value*, Use> uses;
  std::vector<std::string> notes;
};

Fields::Fields(const Value& object) : Fields(&object, "", std::make_shared<Log>()) {}

Fields::Fields(const Value* value, std::string path, std::shared_ptr<Log> log)
    : value_(value), path_(std::move(path)), log_(std::move(log)) {
  log_->uses.try_emplace(value_, Log::Use::looked_at);
}

Fields Fields::operator[](std::string_view key) const {
  return {exists() ? member_at(*value_, {key}) : nullptr,
          fmt::format("{}{}{}", path_, path_.empty() ? "" : ".", key), log_};
}

Fields Fields::first_of(std::initializer_list<std::string_view> keys) const {
  const auto* found =
      std::ranges::find_if(keys, [this](std::string_view key) { return (*this)[key].exists(); });
  return (*this)[found != keys.end() ? *found : *keys.begin()];
}

std::vector<Fields> Fields::items() const {
  std::vector<Fields> all;
  if (const Array* elements = exists() ? value_->as<Array>() : nullptr) {
    for (const Value& element : *elements) {
      all.push_back({&element, fmt::format("{}[{}]", path_, all.size()), log_});
    }
  } else if (exists()) {
    note(fmt::format("`{}` is not a list, and is left out.", path_));
    pass_over();
  }
  return all;
}

std::vector<std::string> Fields::keys() const {
  std::vector<std::string> all;
  if (const Table* table = exists() ? value_->as<Table>() : nullptr) {
    std::ranges::transform(table->members(), std::back_inserter(all), &Member::key);
  }
  return all;
}

std::string Fields::text() const {
  if (!exists()) {
    return "";
  }
  return std::visit(Overloaded{[](const std::string& text) { return std::string(trim(text)); },
                               [](bool flag) { return fmt::format("{}", flag); },
                               [](std::int64_t number) { return fmt::format("{}", number); },
                               [](double number) { return fmt::format("{}", number); },
                               [](const auto& /*other*/) { return std::string(); }},
                    value_->content);
}

std::string Fields::name() const {
  std::string own = with_stand_ins(text());
  if (has_placeholder()) {
    note(fmt::format("`{}` is {}, so {} is used in its place.", path_, quote(text()), quote(own)));
  }
  return own;
}

std::optional<double> Fields::number() const {
  const std::optional<double> number = kube::parse_quantity(with_stand_ins(text()));
  if (number && has_placeholder()) {
    name();
  } else if (!number && exists()) {
    note(fmt::format("`{}` is {}, which is not a number. Check the value that is used in its place.", path_,
                     quote(text())));
  }
  return number;
}

// As Go's strconv.ParseBool reads it.
std::optional<bool> Fields::flag() const {
  constexpr std::array<std::string_view, 6> words{"1", "t", "true", "0", "f", "false"};
  if (const auto* word = std::ranges::find(words, lower_case(text())); word != words.end()) {
    return word - words.begin() < 3;
  }
  if (exists()) {
    note(fmt::format("`{}` is neither true nor false, and is left out.", path_));
  }
  return std::nullopt;
}

void Fields::note(std::string text) const {
  if (std::ranges::count(log_->notes, text) == 0) {
    log_->notes.push_back(std::move(text));
  }
}

void Fields::pass_over() const {
  log_->uses[value_] = Log::Use::passed_over;
}

void Fields::gather_unread(std::vector<std::string>& paths) const {
  if (!exists() || log_->uses.at(value_) == Log::Use::passed_over) {
    return;
  }
  for (const std::string& key : keys()) {
    if (log_->uses.contains(member_at(*value_, {key}))) {
      (*this)[key].gather_unread(paths);
    } else {
      paths.push_back((*this)[key].path_);
    }
  }
  for (const Fields& item : value_->is<Array>() ? items() : std::vector<Fields>()) {
    item.gather_unread(paths);
  }
}

void Fields::finish(Draft& draft) const {
  std::vector<std::string> unread;
  gather_unread(unread);
  pass_over();
  std::ranges::move(std::exchange(log_->notes, {}), std::back_inserter(draft.notes));
  for (const std::string& path : unread) {
    draft.note(fmt::format("`{}` is left out: it has no equivalent, or is in a place where nothing reads it.",
                           path));
  }
}

std::string seconds_as_duration(double seconds) {
  constexpr double a_year = 365.0 * 86400;
  return format_duration(std::chrono::seconds(std::llround(std::clamp(seconds, 0.0, a_year))));
}

}  // namespace trimtab::config
