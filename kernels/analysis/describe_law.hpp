// Checks a friction law against the interface, and reports what it declares.
#pragma once

#include "kernels/analysis/description.hpp"
#include "kernels/tet/friction_law.hpp"

namespace hugoniot {

template <class Law>
struct DescribeLaw {
  using Arguments = DescriptionSink*;
  static constexpr Shape shape{};

  static_assert(
      requires(const Law law, Contact contact) { double{law.strength(contact)}; },
      "a law needs `double strength(const hugoniot::Contact&) const`");
  static_assert(
      seismic::HasState<Law> == requires(const Law law) { law.initial_state(1.0, 1.0); },
      "a law with a state needs both `double initial_state(double shear, double "
      "pressure) const` and `double evolve(double state, double rate, double step) const`");

  static void run(DescriptionSink* sink, const Group& /*group*/) {
    ParameterReporter reporter{*sink};
    Law law{};
    law.parameters(reporter);
    if constexpr (seismic::HasState<Law>) sink->part("state");
  }
};

}  // namespace hugoniot
