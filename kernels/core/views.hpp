// Typed views of memory. All loads and stores of kernels go through them.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/core/packing.hpp"

namespace hugoniot {

// All loads and stores of scratch memory and temporaries use the next two functions. They avoid
// memcpy and bit_cast, with which GCC would move the members as integers and not vectorise.

/// Loads a struct whose members lie `stride` apart. A `Member` is a real, or several adjacent ones.
template <class T, class Member>
T load_members(const auto* first, auto stride) {
  T value;
  HUGONIOT_UNROLL_ALL
  for (int k = 0; k < static_cast<int>(sizeof(T) / sizeof(Member)); ++k) {
    reinterpret_cast<Member*>(&value)[k] = *reinterpret_cast<const Member*>(first + k * stride);
  }
  return value;
}

template <int Count, class Member, class T>
void store_members(auto* first, auto stride, const T& value) {
  HUGONIOT_UNROLL_ALL
  for (int k = 0; k < Count; ++k) {
    *reinterpret_cast<Member*>(first + k * stride) = reinterpret_cast<const Member*>(&value)[k];
  }
}

template <class T>
struct Mutable {
  using Type = T;
};
template <class T>
struct Mutable<const T> : Mutable<T> {};

/// A view of structs of reals that are stored member by member (SoA), `Stride` apart.
template <class T, class Real, int Stride, class Member = typename Mutable<Real>::Type>
struct Strided {
  Real* data;

  static constexpr int members() { return sizeof(T) / sizeof(Member); }

  Real* address(Index at, int member) const { return data + at + member * Stride; }

  T load(Index at) const { return load_members<T, Member>(data + at, Stride); }

  template <int Count = members()>
  void store(Index at, const T& value) const {
    store_members<Count, Member>(data + at, Stride, value);
  }

  Strided operator+(Index shift) const { return {data + shift}; }
};

/// How the values of a block lie in words: `Stride` apart, and perhaps packed.
template <class WordType, int Stride, int Mantissa, class Member = WordType>
struct Words {
  using Word = WordType;
  static constexpr bool is_packed = Mantissa < full_mantissa;
  static constexpr int stride = Stride;

  template <int Count>
  static constexpr int count() {
    if constexpr (is_packed) return PackedValues<Count, Mantissa, Word, Stride>::words();
    return Count;
  }

  template <int Count>
  static void load(const Word* first, auto* values) {
    if constexpr (is_packed) {
      PackedValues<Count, Mantissa, Word, Stride>::load(first, values);
    } else {
      HUGONIOT_UNROLL_ALL
      for (int k = 0; k < Count; ++k) {
        values[k] = *reinterpret_cast<const Member*>(first + k * Stride);
      }
    }
  }

  template <int Count>
  static void store(Word* first, const auto* values) {
    if constexpr (is_packed) {
      PackedValues<Count, Mantissa, Word, Stride>::store(first, values);
    } else {
      HUGONIOT_UNROLL_ALL
      for (int k = 0; k < Count; ++k) *reinterpret_cast<Member*>(first + k * Stride) = values[k];
    }
  }
};

/// The states of the cells in one block, by their offsets from some cell.
template <class State, int Unknowns, class Storage, class Coding = PlainCoding>
struct BlockView {
  using Word = typename Storage::Word;

  Word* unknowns;
  Word* fields;

  static constexpr int field_count() { return int{State::size} - Unknowns; }

  /// Returns a pointer to a cell's word. The fields' words are numbered after the unknowns'.
  Word* address(Index at, int word) const {
    constexpr int head = Storage::template count<Unknowns>();
    if (field_count() == 0 || word < head) return unknowns + at + word * Storage::stride;
    return fields + at + (word - head) * Storage::stride;
  }

  State load(Index at) const {
    State q;
    Storage::template load<Unknowns>(unknowns + at, q.values);
    Storage::template load<field_count()>(fields + at, q.values + Unknowns);
    if constexpr (Storage::is_packed) return Coding::decoded(q);
    return q;
  }

  void store_unknowns(Index at, const State& q) const {
    if constexpr (Storage::is_packed) {
      Storage::template store<Unknowns>(unknowns + at, Coding::encoded(q).values);
    } else {
      Storage::template store<Unknowns>(unknowns + at, q.values);
    }
  }

  void store(Index at, const State& q) const {
    store_unknowns(at, q);
    Storage::template store<field_count()>(fields + at, q.values + Unknowns);
  }

  BlockView operator+(Index shift) const { return {unknowns + shift, fields + shift}; }
};

/// The states of all cells, by their addresses.
template <class State, int Unknowns, class Storage, class Coding = PlainCoding>
struct StateView {
  using Block = BlockView<State, Unknowns, Storage, Coding>;
  using Word = typename Storage::Word;

  StateArrays arrays;

  /// An address that is resolved once, for a loop that advances within its block. Inside a patch, a
  /// cursor is also valid for the other copies of the state.
  struct Cursor {
    Index word;
    Word* fields;

    Cursor operator+(Index shift) const { return {word + shift, fields + shift}; }
  };

  Cursor cursor(Address at) const {
    constexpr int of_unknowns = Storage::template count<Unknowns>() * Storage::stride;
    constexpr int of_fields = Storage::template count<Block::field_count()>() * Storage::stride;
    return {at.word(of_unknowns),
            static_cast<Word*>(arrays.fields_of(at.block)) + at.word(of_fields)};
  }

  Block operator+(Cursor at) const {
    return {static_cast<Word*>(arrays.unknowns) + at.word, at.fields};
  }
  Block operator+(Address at) const { return *this + cursor(at); }

  State load(Address at) const { return (*this + at).load(0); }
  void store_unknowns(Address at, const State& q) const { (*this + at).store_unknowns(0, q); }
  void store(Address at, const State& q) const { (*this + at).store(0, q); }
};

/// A view of a patch's cells that includes their carried values.
template <class Block, class Storage, class Real, CarriedSizes Sizes, class Coding>
struct RecordView : Block {
  /// The values of all carried arrays, one array after another.
  using Values = Vector<Real, max(Sizes.total(), 1)>;

  typename Storage::Word* carried[max_carried];

  /// Loads a cell's values of the first `Count` carried arrays.
  template <int Count = max_carried>
  Values load_carried(Index at) const {
    Values values{};
    for_arrays<Count>([&]<int Array, int Size, int First>() {
      Storage::template load<Size>(carried[Array] + at, values.values + First);
    });
    return shifted(values, 1);
  }

  template <int Count = max_carried>
  void store_carried(Index at, const Values& given) const {
    const Values values = shifted(given, -1);
    for_arrays<Count>([&]<int Array, int Size, int First>() {
      Storage::template store<Size>(carried[Array] + at, values.values + First);
    });
  }

  static Values shifted(Values values, int sign) {
    if constexpr (Storage::is_packed) {
      HUGONIOT_UNROLL_ALL
      for (int k = 0; k < Values::size; ++k) {
        if (Coding::origin_of_carried(k) != 0) values[k] += sign * Coding::origin_of_carried(k);
      }
    }
    return values;
  }

  RecordView operator+(Index shift) const {
    RecordView moved{Block::operator+(shift), {}};
    for_arrays([&]<int Array, int, int>() { moved.carried[Array] = carried[Array] + shift; });
    return moved;
  }

  /// Calls `visit.operator()<array, size, first value>()` for each carried array that is not empty.
  template <int Count = max_carried>
  static void for_arrays(const auto& visit) {
    if constexpr (Count > 0) {
      for_arrays<Count - 1>(visit);
      constexpr int size = Sizes.before(Count) - Sizes.before(Count - 1);
      if constexpr (size > 0) visit.template operator()<Count - 1, size, Sizes.before(Count - 1)>();
    }
  }
};

}  // namespace hugoniot
