#pragma once

#include <cstddef>

#include <boost/container/small_vector.hpp>

namespace trimtab {

/// Holds its first `Usual` elements in itself. With thousands of targets, a cycle's time goes on waiting for
/// memory, so what every target has should lie in one piece.
template <typename Element, std::size_t Usual>
using SmallVector = boost::container::small_vector<Element, Usual>;

}  // namespace trimtab
