// Doubles with a shortened mantissa, packed without gaps. All shifts are constants, and a cell's
// words lie a stride apart like unpacked values, so loops over cells vectorise and coalesce.
#pragma once

#include "kernels/core/cell_format.hpp"

namespace hugoniot {

template <int Bytes>
struct UnsignedOf;
template <>
struct UnsignedOf<1> {
  using Type = unsigned char;
};
template <>
struct UnsignedOf<2> {
  using Type = unsigned short;
};
template <>
struct UnsignedOf<4> {
  using Type = unsigned;
};
template <>
struct UnsignedOf<8> {
  using Type = Bits;
};

/// Rounds to the nearest double with `Mantissa` bits of mantissa, with ties to even.
template <int Mantissa>
double shortened(double value) {
  static_assert(Mantissa >= least_mantissa && Mantissa <= full_mantissa);
  if constexpr (Mantissa == full_mantissa) {
    return value;
  } else {
    constexpr int dropped = full_mantissa - Mantissa;
    constexpr Bits last_place = Bits{1} << dropped;
    constexpr Bits quiet = Bits{1} << (full_mantissa - 1);
    const auto bits = __builtin_bit_cast(Bits, value);
    // A carry propagates into the exponent, as it should. A NaN must stay a NaN, so it is not
    // rounded and gets its quiet bit set.
    const Bits raised = bits + (last_place / 2 - 1) + (bits >> dropped & 1U);
    // NOLINTNEXTLINE(misc-redundant-expression): false for NaN
    return __builtin_bit_cast(double, (value == value ? raised : bits | quiet) & ~(last_place - 1));
  }
}

/// Packs `Count` values into words that lie `Stride` apart, from the first word's highest bit on.
template <int Count, int Mantissa, class Word, int Stride>
class PackedValues {
  enum : int {  // NOLINT(performance-enum-size): sums of them must not be unsigned
    width = sign_and_exponent + Mantissa,
    word_bits = 8 * sizeof(Word),
    most_words_of_value = (width - 1) / word_bits + 2
  };

 public:
  static constexpr int words() { return divide_up<int>(Count * width, word_bits); }

  static void load(const Word* first, double* values) {
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Count; ++k) {
      Bits bits = 0;
      for_words_of(k, [&](int word, int shift) { bits |= shifted(first[word * Stride], shift); });
      values[k] = __builtin_bit_cast(double, bits & ~Bits{0} << (64 - width));
    }
  }

  static void store(Word* first, const double* values) {
    Bits unfinished = 0;
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Count; ++k) {
      const auto bits = __builtin_bit_cast(Bits, shortened<Mantissa>(values[k]));
      for_words_of(k, [&](int word, int shift) {
        unfinished |= shifted(bits, -shift);
        if ((word + 1) * word_bits > (k + 1) * width && k < Count - 1) return;
        first[word * Stride] = static_cast<Word>(unfinished);
        unfinished = 0;
      });
    }
  }

 private:
  static Bits shifted(Bits bits, int left) { return left >= 0 ? bits << left : bits >> -left; }

  /// Calls `visit(word, shift)` for each word that holds bits of value k. The left shift moves
  /// those bits to their place in the double.
  static void for_words_of(int k, const auto& visit) {
    HUGONIOT_UNROLL_ALL
    for (int n = 0; n < most_words_of_value; ++n) {
      const int word = k * width / word_bits + n;
      if (word * word_bits < (k + 1) * width) visit(word, 64 + k * width - (word + 1) * word_bits);
    }
  }
};

/// Packs values as they are.
struct PlainCoding {
  static double rounded_part(const auto& values) { return values[0]; }
  static auto encoded(const auto& values) { return values; }
  static auto decoded(const auto& values) { return values; }
  /// Returns what is taken from a carried value before it is packed.
  static constexpr double origin_of_carried(int /*k*/) { return 0; }
};

}  // namespace hugoniot
