#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <hugoniot/equation.hpp>
#include <limits>
#include <random>

#include "emulated_groups.hpp"
#include "kernels/core/views.hpp"

namespace hugoniot {
namespace {

using Limits = std::numeric_limits<double>;
using Cell = Vector<double, 7>;

/// Stores a cell between two others and loads it again, through words that no other has touched.
template <int Mantissa>
Cell through_memory(const Cell& cell) {
  constexpr CellFormat format{.unknowns = 5, .fields = 2, .mantissa_bits = Mantissa};
  using Word = std::conditional_t<Mantissa == full_mantissa, double,
                                  typename UnsignedOf<format.word_bytes()>::Type>;
  constexpr auto untouched = static_cast<Word>(0x5a5a5a5a5a5a5a5aU);
  std::vector<Word> words(3 * (format.words() + 1), untouched);
  const BlockView<Cell, 5, Words<Word, 3, Mantissa>> view{words.data(),
                                                          &words[3 * format.words_of(5)]};
  view.store(1, cell);
  for (int i = 0; i < std::ssize(words); ++i) {
    if (i % 3 != 1 || i / 3 == format.words()) {
      EXPECT_EQ(words[i], untouched);
    }
  }
  return view.load(1);
}

struct Width {
  int mantissa;
  Cell (*round_trip)(const Cell&);

  /// By the library's own rounding, which takes a tie to even.
  double nearest(double value) const {
    const int last_place = std::max(std::ilogb(value), Limits::min_exponent - 1) - mantissa;
    return std::ldexp(std::nearbyint(std::ldexp(value, -last_place)), last_place);
  }
};

template <int... Extra>
std::vector<Width> widths(std::integer_sequence<int, Extra...> /*all*/) {
  return {{least_mantissa + Extra, through_memory<least_mantissa + Extra>}...};
}

const std::vector<Width> every_width =
    widths(std::make_integer_sequence<int, full_mantissa - least_mantissa + 1>());

/// Of any exponent. One in three is subnormal, and one in three a tie.
double random_value(std::mt19937_64& random, int mantissa) {
  const Bits last_place = Bits{1} << (full_mantissa - mantissa);
  Bits bits = random();
  if (random() % 3 == 0) bits &= ~(Bits{0x7ff} << 52U);
  if (random() % 3 == 0) bits = (bits & ~(last_place - 1)) | last_place / 2;
  const auto value = std::bit_cast<double>(bits);
  return std::isfinite(value) && value != 0 ? value : 1;
}

TEST(Packing, RoundsToNearestEvenAtEveryWidth) {
  std::mt19937_64 random(6);
  for (const Width& width : every_width) {
    for (int trial = 0; trial < 300; ++trial) {
      Cell cell{};
      for (double& value : cell.values) value = random_value(random, width.mantissa);
      const Cell stored = width.round_trip(cell);
      for (int k = 0; k < Cell::size; ++k) {
        ASSERT_EQ(std::bit_cast<Bits>(stored[k]), std::bit_cast<Bits>(width.nearest(cell[k])))
            << cell[k] << " with " << width.mantissa << " bits";
      }
    }
  }
}

TEST(Packing, KeepsWhatIsNotAnOrdinaryNumber) {
  for (const Width& width : every_width) {
    const double least = std::ldexp(Limits::min(), -width.mantissa);
    const Cell stored = width.round_trip({HUGE_VAL, -HUGE_VAL, -0.0, least,
                                          std::bit_cast<double>(0x7ff0000000000001U),
                                          std::bit_cast<double>(~Bits{0}), Limits::max()});
    EXPECT_EQ(stored[0], HUGE_VAL);
    EXPECT_EQ(stored[1], -HUGE_VAL);
    EXPECT_TRUE(stored[2] == 0 && std::signbit(stored[2]));
    EXPECT_EQ(stored[3], least);
    EXPECT_TRUE(std::isnan(stored[4]) && std::isnan(stored[5]));
    EXPECT_EQ(stored[6], width.nearest(Limits::max()));
  }
}

TEST(Packing, ACellWastesLessThanAByte) {
  for (const Width& width : every_width) {
    for (int count = 1; count <= 64; ++count) {
      const CellFormat format{.unknowns = count, .mantissa_bits = width.mantissa};
      EXPECT_EQ(format.bytes(), divide_up(count * (12 + width.mantissa), 8));
    }
  }
}

}  // namespace
}  // namespace hugoniot
