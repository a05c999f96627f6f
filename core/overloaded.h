#pragma once

namespace trimtab {

/// Makes one visitor for `std::visit` out of a function for each alternative.
template <typename... Functions>
struct Overloaded : Functions... {
  using Functions::operator()...;
};

template <typename... Functions>
Overloaded(Functions...) -> Overloaded<Functions...>;

}  // namespace trimtab
