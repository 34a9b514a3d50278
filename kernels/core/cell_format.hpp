// How a cell's values are stored in words.
#pragma once

#include "kernels/core/arrays.hpp"

namespace hugoniot {

inline constexpr int full_mantissa = 52;
inline constexpr int least_mantissa = 4;
/// Packing keeps the sign and the whole exponent.
inline constexpr int sign_and_exponent = 12;

/// The storage format of a cell. A cell fills whole words of each array, so no two threads write to
/// the same word.
struct CellFormat {
  int unknowns = 0;
  int fields = 0;
  CarriedSizes carried{};
  int real_bytes = 8;
  /// The number of mantissa bits that are kept of each double.
  int mantissa_bits = full_mantissa;

  constexpr bool is_packed() const { return mantissa_bits < full_mantissa; }
  constexpr int value_bits() const {
    return is_packed() ? sign_and_exponent + mantissa_bits : 8 * real_bytes;
  }
  constexpr int bytes_of(int values) const { return divide_up(values * value_bits(), 8); }

  /// Returns the size of the widest word that wastes no byte.
  constexpr int word_bytes() const {
    int all = bytes_of(unknowns) | bytes_of(fields) | real_bytes;
    for (const int values : carried.of) all |= bytes_of(values);
    return all & -all;
  }
  constexpr int words_of(int values) const { return bytes_of(values) / word_bytes(); }

  /// Returns the number of words of the unknowns and fields, which is all that a ghost cell has.
  constexpr int state_words() const { return words_of(unknowns) + words_of(fields); }
  /// Returns the number of a cell's words that precede the given carried array in a record.
  constexpr int words_before(int array) const {
    int sum = state_words();
    for (int n = 0; n < array; ++n) sum += words_of(carried.of[n]);
    return sum;
  }
  constexpr int words() const { return words_before(max_carried); }
  constexpr int bytes() const { return words() * word_bytes(); }

  constexpr CellFormat unpacked() const { return {unknowns, fields, carried, real_bytes}; }
};

}  // namespace hugoniot
