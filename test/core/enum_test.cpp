#include "core/enum.h"

#include <gmock/gmock.h>

namespace trimtab {
namespace {

BOOST_DEFINE_FIXED_ENUM_CLASS(Colour, std::uint8_t, red, dark_green)

struct Lamp {
  enum class Phase : std::uint8_t { off, on };
  BOOST_DESCRIBE_NESTED_ENUM(Phase, on, off)
};

TEST(Enum, NamesAreIndexedByValue) {
  EXPECT_EQ(name(Colour::dark_green), "dark_green");
  EXPECT_EQ(enum_count<Colour>, 2);
  EXPECT_THAT(enum_names<Lamp::Phase>, testing::ElementsAre("off", "on"));
}

}  // namespace
}  // namespace trimtab
