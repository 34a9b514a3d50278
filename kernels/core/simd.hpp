// A SIMD type that holds the reals of neighbouring cells, for CPUs. No compiler vectorises a loop
// around a very large equation, but the equation can take this type as its `Real`. Each lane gives
// the same bits as the scalar code.
#pragma once

#include <hugoniot/equation.hpp>

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HUGONIOT_SIMD_OPERATOR(op)                                                         \
  friend Simd operator op(const Simd& a, const Simd& b) { return of(a.lanes op b.lanes); } \
  Simd& operator op##=(const Simd & other) { return *this = *this op other; }
#define HUGONIOT_SIMD_COMPARISON(op) \
  friend Mask operator op(const Simd& a, const Simd& b) { return {a.lanes op b.lanes}; }
#define HUGONIOT_SIMD_FUNCTION(name)                                                       \
  friend Simd name(const Simd& first, const auto&... more) {                               \
    return by_lane([&](int i) { return ::name(first.lanes[i], Simd(more).lanes[i]...); }); \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace hugoniot {

template <class Real, int Count>
struct Simd {
  // The vector has the alignment of a real, since it is loaded from any place in an array.
  // NOLINTNEXTLINE(modernize-use-using): GCC ignores the attributes of a dependent alias
  typedef Real Lanes __attribute__((vector_size(Count * sizeof(Real)), aligned(sizeof(Real))));

  struct Mask {
    decltype(Lanes{} < Lanes{}) lanes;

    friend Mask operator&(const Mask& a, const Mask& b) { return {a.lanes & b.lanes}; }
    Mask& operator&=(const Mask& other) { return *this = *this & other; }
  };

  Lanes lanes;

  Simd() = default;
  Simd(double all)
      : lanes(static_cast<Real>(all) - Lanes{}) {}  // NOLINT(google-explicit-constructor)

  static Simd of(const Lanes& values) {
    Simd made;
    made.lanes = values;
    return made;
  }

  static Simd by_lane(const auto& value) {
    Real values[Count];
    _Pragma("GCC unroll 1") for (int i = 0; i < Count; ++i) values[i] = value(i);
    Simd made;
    __builtin_memcpy(&made, values, sizeof(made));
    return made;
  }

  friend Simd operator-(const Simd& a) { return of(-a.lanes); }
  HUGONIOT_SIMD_OPERATOR(+)
  HUGONIOT_SIMD_OPERATOR(-)
  HUGONIOT_SIMD_OPERATOR(*)
  HUGONIOT_SIMD_OPERATOR(/)
  HUGONIOT_SIMD_COMPARISON(<)
  HUGONIOT_SIMD_COMPARISON(<=)
  HUGONIOT_SIMD_COMPARISON(>)
  HUGONIOT_SIMD_COMPARISON(>=)
  HUGONIOT_SIMD_COMPARISON(==)
  HUGONIOT_SIMD_COMPARISON(!=)

  friend Simd choose(const Mask& mask, const Simd& then, const Simd& otherwise) {
    return of(mask.lanes ? then.lanes : otherwise.lanes);
  }

  HUGONIOT_SIMD_FUNCTION(fabs)
  HUGONIOT_SIMD_FUNCTION(fma)
  HUGONIOT_SIMD_FUNCTION(sqrt)
  HUGONIOT_SIMD_FUNCTION(pow)
  HUGONIOT_SIMD_FUNCTION(exp)
  HUGONIOT_SIMD_FUNCTION(log)
  HUGONIOT_SIMD_FUNCTION(sin)
  HUGONIOT_SIMD_FUNCTION(cos)
  HUGONIOT_SIMD_FUNCTION(tan)
  HUGONIOT_SIMD_FUNCTION(asin)
  HUGONIOT_SIMD_FUNCTION(acos)
  HUGONIOT_SIMD_FUNCTION(atan)
  HUGONIOT_SIMD_FUNCTION(atan2)
  HUGONIOT_SIMD_FUNCTION(sinh)
  HUGONIOT_SIMD_FUNCTION(cosh)
  HUGONIOT_SIMD_FUNCTION(tanh)
  HUGONIOT_SIMD_FUNCTION(asinh)
  HUGONIOT_SIMD_FUNCTION(acosh)
  HUGONIOT_SIMD_FUNCTION(atanh)
  HUGONIOT_SIMD_FUNCTION(erf)
  HUGONIOT_SIMD_FUNCTION(erfc)
  HUGONIOT_SIMD_FUNCTION(floor)
  HUGONIOT_SIMD_FUNCTION(ceil)
};

template <class Real, int Count>
Simd<Real, Count> min(Simd<Real, Count> a, Simd<Real, Count> b) {
  return choose(a < b, a, b);
}

template <class Real, int Count>
Simd<Real, Count> max(Simd<Real, Count> a, Simd<Real, Count> b) {
  return choose(a > b, a, b);
}

}  // namespace hugoniot

#undef HUGONIOT_SIMD_OPERATOR
#undef HUGONIOT_SIMD_COMPARISON
#undef HUGONIOT_SIMD_FUNCTION
