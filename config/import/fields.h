#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/document/value.h"
#include "config/import/draft.h"

namespace trimtab::config {

/// A place in another program's object, which need not exist. It takes values as people write them, and
/// remembers which have been looked at, so that the rest can be told of.
class Fields {
 public:
  /// The value has to outlive it.
  explicit Fields(const Value& object);

  Fields operator[](std::string_view key) const;
  /// That of the first of the keys which is there.
  Fields first_of(std::initializer_list<std::string_view> keys) const;
  std::vector<Fields> items() const;
  std::vector<std::string> keys() const;
  bool exists() const { return value_ != nullptr; }
  const std::string& path() const { return path_; }

  /// Empty unless it is a plain value.
  std::string text() const;
  /// The same, with a stand-in for each `${VARIABLE}`, for what has to be a Kubernetes name.
  std::string name() const;
  /// A number, also in quotes or as a quantity such as `500m`. None, with a note, if it is something else.
  std::optional<double> number() const;
  std::optional<bool> flag() const;
  bool has_placeholder() const { return text().find("${") != std::string::npos; }

  /// Nothing in it needs a note, or it has had one.
  void pass_over() const;
  /// Gives the draft the notes that reading has made, and one for each key in here that has not been looked
  /// at. It never quotes their values, which may be secrets.
  void finish(Draft& draft) const;

 private:
  struct Log;

  Fields(const Value* value, std::string path, std::shared_ptr<Log> log);
  void note(std::string text) const;
  void gather_unread(std::vector<std::string>& paths) const;

  const Value* value_;
  std::string path_;
  std::shared_ptr<Log> log_;
};

/// Such as `5m`.
std::string seconds_as_duration(double seconds);

}  // namespace trimtab::config
