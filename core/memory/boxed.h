#pragma once

#include <memory>
#include <optional>
#include <utility>

namespace trimtab {

/// An optional value that is large and mostly absent, and so is kept elsewhere. It copies and compares as a
/// value.
template <typename Value>
class Boxed {
 public:
  Boxed() = default;
  Boxed(std::optional<Value> value) : value_(value ? std::make_unique<Value>(std::move(*value)) : nullptr) {}
  Boxed(const Boxed& other) : value_(other ? std::make_unique<Value>(*other) : nullptr) {}
  Boxed(Boxed&&) noexcept = default;
  Boxed& operator=(Boxed other) noexcept {
    value_.swap(other.value_);
    return *this;
  }
  ~Boxed() = default;

  explicit operator bool() const { return value_ != nullptr; }
  bool has_value() const { return value_ != nullptr; }
  void reset() { value_.reset(); }
  Value& operator*() { return *value_; }
  const Value& operator*() const { return *value_; }
  Value* operator->() { return value_.get(); }
  const Value* operator->() const { return value_.get(); }

  std::optional<Value> copy() const { return value_ ? std::optional(*value_) : std::nullopt; }

  bool operator==(const Boxed& other) const {
    return value_ && other.value_ ? *value_ == *other.value_ : value_ == other.value_;
  }

 private:
  std::unique_ptr<Value> value_;
};

}  // namespace trimtab
