// Counts the flops of a stage, by running its pointwise steps on a counting number type. Host only.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/fv/stage.hpp"

namespace hugoniot::bench {

/// A double that counts operations: 1 for a sum, product, quotient or root, and 2 for an FMA.
struct Counted {
  static inline thread_local Index operations = 0;

  double value;

  Counted() = default;
  constexpr Counted(double number) : value(number) {}

  static Counted after(int count, double result) {
    operations += count;
    return result;
  }

  friend Counted operator+(Counted a, Counted b) { return after(1, a.value + b.value); }
  friend Counted operator-(Counted a, Counted b) { return after(1, a.value - b.value); }
  friend Counted operator*(Counted a, Counted b) { return after(1, a.value * b.value); }
  friend Counted operator/(Counted a, Counted b) { return after(1, a.value / b.value); }
  friend Counted sqrt(Counted a) { return after(1, ::sqrt(a.value)); }
  friend Counted fma(Counted a, Counted b, Counted c) {
    return after(2, a.value * b.value + c.value);
  }
  friend Counted& operator+=(Counted& a, Counted b) { return a = a + b; }
  friend Counted& operator-=(Counted& a, Counted b) { return a = a - b; }
  friend Counted& operator*=(Counted& a, Counted b) { return a = a * b; }
  friend Counted operator-(Counted a) { return -a.value; }
  friend Counted fabs(Counted a) { return ::fabs(a.value); }
  friend constexpr bool operator==(Counted a, Counted b) { return a.value == b.value; }
  friend constexpr bool operator<(Counted a, Counted b) { return a.value < b.value; }
  friend constexpr bool operator<=(Counted a, Counted b) { return a.value <= b.value; }
  friend constexpr bool operator>(Counted a, Counted b) { return a.value > b.value; }
  friend constexpr bool operator>=(Counted a, Counted b) { return a.value >= b.value; }
};

/// Adds the flops of one cell if nothing is computed twice: a sample, one face along each axis, and
/// the update. It is launched with one item.
template <class Stage>
struct CountFlops : EachItem<CountFlops<Stage>, Index*> {
  static void apply(Index* total, Index /*item*/) {
    Clock clock;
    const Stage stage({.context = {.clock = &clock}}, 0);
    const Index before = Counted::operations;
    const auto sample = stage.sample({}, {});
    for (int axis = 0; axis < Stage::dim; ++axis) {
      if constexpr (Stage::reach == 1) {
        stage.flux(sample, sample, axis);
      } else {
        const auto edges = stage.edges([&](int /*distance*/) { return sample; }, axis);
        stage.flux(sample, stage.cell(edges.upper), stage.cell(edges.lower), sample, axis);
      }
      Counted::operations += Stage::Flux::size;  // The difference of two faces.
    }
    const auto q = stage.update({}, sample, {}, {{}, 0, {}}, {});
    if constexpr (Stage::is_last) stage.physics().rate(q, {});
    *total += Counted::operations - before;
  }
};

}  // namespace hugoniot::bench
