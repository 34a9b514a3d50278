// Adapts the boundary faces of DG elements to `CorrectCutFaces`.
#pragma once

#include "kernels/dg/galerkin.hpp"
#include "kernels/problem/cut_faces.hpp"

namespace hugoniot::dg {

template <class Operator>
struct ElementSide : SideFace<typename Operator::Layout> {
  using Layout = typename Operator::Layout;
  using Solver = typename Operator::Pointwise;

  static bool counts() { return true; }

  auto passed() const {
    return this->seen(
        Operator(this->arguments).flux(this->position(-1), this->position(0), this->axis()));
  }

  static auto trace(const auto& q) {
    Vector<typename Layout::State, Layout::nodes> line{};
    HUGONIOT_ROLLED
    for (int i = 0; i < Layout::nodes; ++i) line[i] = q(Layout::nodes - 1 - i);
    return trace_of<Layout>([&](int i) { return line[i]; });
  }

  void subtract_outflow(const typename Operator::Flux& flux) const {
    const StageArguments& stage = this->arguments.stage;
    lift<Operator>(typename Layout::Physics(stage.context.parameters), stage.output, this->inner(),
                   -outwards(this->side) * Layout::stride(this->axis()), this->axis(),
                   this->loss(flux));
  }
};

}  // namespace hugoniot::dg
