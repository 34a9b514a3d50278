// Names for the copies of a state's arrays.
#pragma once

#include <array>
#include <initializer_list>

#include "kernels/core/arguments.hpp"

namespace hugoniot {

/// One copy of one array.
struct Pool {
  // The numbers of the arrays. *Carried* arrays pass from step to step without ghost cells, and the
  // first of them holds the running maxima.
  static constexpr int unknowns = 0;
  static constexpr int fields = 1;
  static constexpr int marks = 2;
  static constexpr int first_carried = 3;
  static constexpr int max_arrays = first_carried + max_carried;
  /// The most copies of an array: three states, and those between the stages of a step.
  static constexpr int states = 3;
  static constexpr int max_copies = states + most_stages - 1;

  int array = unknowns;
  int copy = 0;

  constexpr int number() const { return array * max_copies + copy; }
  constexpr bool operator==(const Pool&) const = default;
};

/// Returns the pool of the unknowns after that many steps, which also names the whole state. Two
/// pools alternate.
constexpr Pool state_after(Index steps) { return {Pool::unknowns, static_cast<int>(steps % 2)}; }
constexpr Pool other_state(Pool pool) { return {pool.array, 1 - pool.copy}; }
/// Local steps alternate between this state and the result of their cycle, and so keep its start.
inline constexpr Pool interim_state{Pool::unknowns, 2};
/// Returns a pool for the unknowns of an intermediate stage.
constexpr Pool spare_pool(int number) { return {Pool::unknowns, Pool::states + number}; }

inline constexpr Pool fields_pool{Pool::fields, 0};
inline constexpr Pool marks_pool{Pool::marks, 0};

/// Returns a carried array of a state. A stage has none of its own, and borrows those of a state.
constexpr Pool carried_of(Pool state, int number) {
  return {Pool::first_carried + number, state.copy % Pool::states};
}
constexpr Pool maxima_of(Pool state) { return carried_of(state, 0); }
/// Returns one of the method's own arrays, numbered as in `Scheme::carried_arrays`.
constexpr Pool own_array_of(Pool state, int number) { return carried_of(state, 1 + number); }

/// A set of pools. It may include pools that the case does not have.
class PoolSet {
 public:
  constexpr PoolSet(std::initializer_list<Pool> pools = {}) {
    for (const Pool pool : pools) add(pool);
  }

  /// Returns all the pools of a state that a checkpoint stores.
  static constexpr PoolSet whole(Pool state) {
    PoolSet all{state, fields_pool};
    for (int number = 0; number < max_carried; ++number) all.add(carried_of(state, number));
    return all;
  }

  constexpr void add(Pool pool) { bits_ |= Bits{1} << pool.number(); }
  constexpr void add(PoolSet more) { bits_ |= more.bits_; }
  constexpr bool has(Pool pool) const { return (bits_ >> pool.number() & 1U) != 0; }
  constexpr bool has_unknowns() const { return bits_ % (Bits{1} << Pool::max_copies) != 0; }

 private:
  static_assert(Pool::max_arrays * Pool::max_copies <= 64);

  Bits bits_ = 0;
};

template <class T>
struct ByPool {
  static constexpr int size = Pool::max_arrays * Pool::max_copies;

  std::array<T, size> values;

  T& operator[](Pool pool) { return values[pool.number()]; }
  const T& operator[](Pool pool) const { return values[pool.number()]; }
};

}  // namespace hugoniot
