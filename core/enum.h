#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <boost/describe/enum.hpp>
#include <boost/describe/enumerators.hpp>

/// The names of an enum that is defined with `BOOST_DEFINE_FIXED_ENUM_CLASS`, or described with
/// `BOOST_DESCRIBE_NESTED_ENUM`. Its values have to count up from 0.
namespace trimtab {
namespace enum_detail {

template <template <typename...> typename List, typename... Value>
consteval auto names_of(List<Value...> /*values*/) {
  std::array<std::string_view, sizeof...(Value)> names;
  ((names.at(static_cast<std::size_t>(Value::value)) = Value::name), ...);
  return names;
}

}  // namespace enum_detail

template <typename Enum>
concept DescribedEnum = boost::describe::has_describe_enumerators<Enum>::value;

/// Indexed by value.
template <DescribedEnum Enum>
inline constexpr auto enum_names = enum_detail::names_of(boost::describe::describe_enumerators<Enum>{});

template <DescribedEnum Enum>
inline constexpr std::size_t enum_count = enum_names<Enum>.size();

template <DescribedEnum Enum>
constexpr std::string_view name(Enum value) {
  return enum_names<Enum>.at(static_cast<std::size_t>(value));
}

}  // namespace trimtab
