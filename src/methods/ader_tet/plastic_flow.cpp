#include "methods/ader_tet/plastic_flow.hpp"

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "case/evaluator.hpp"
#include "kernels/tet/split_stress.hpp"

namespace hugoniot::seismic {
namespace {

using RockValues = std::array<double, Rock::rows>;

/// Checks the case's values at a point, and returns them as the kernel takes them.
RockValues rock_of(const Plasticity& spec, std::span<const double> given, const Vector3& x) {
  const double cohesion = given[Plasticity::cohesion];
  const double friction = given[Plasticity::friction];
  if (!std::ranges::all_of(given, [](double value) { return std::isfinite(value); }) ||
      cohesion < 0 || friction < 0) {
    fail<InputError>(
        "{}: cohesion = {} and friction = {} at {}; they must not be negative, and must be finite "
        "like the stress",
        spec.origin, cohesion, friction, tetrahedra::place_in_words(x));
  }
  const double secant = std::hypot(1, friction);
  RockValues rock{cohesion / secant, friction / secant};
  Tensor stress{};
  std::ranges::copy(given.subspan(Plasticity::stress), stress.values);
  std::ranges::copy(stress.values, rock.begin() + Rock::stress);
  const SplitStress split(stress);
  const double limit = split.yield_stress(rock[Rock::cohesion], rock[Rock::friction]);
  if (std::sqrt(split.second_invariant) > limit * (1 + 1e-6)) {
    fail<InputError>(
        "{}: the rock at {} would flow from the start: its shear stress sqrt(J2) is {:.6g}, and "
        "its yield stress {:.6g}; a stress that presses is negative",
        spec.origin, tetrahedra::place_in_words(x), std::sqrt(split.second_invariant), limit);
  }
  return rock;
}

void fill_rock(const Workspace& workspace, const Plasticity& spec, const Reals& target) {
  const Model& model = workspace.model;
  const auto append = [&, nodes = model.basis.nodes(),
                       evaluator = Evaluator(model.spec, spec.values, true)](
                          Index place, std::vector<double>& values) mutable {
    const int element = workspace.tables.elements[place];
    const tetrahedra::Geometry geometry = model.mesh.geometry(element);
    const std::size_t first = values.size();
    values.resize(first + nodes.size() * Rock::rows);
    // A fluid bears no shear, and so never flows.
    for (std::size_t n = 0; n < nodes.size() && model.media[element].s_speed > 0; ++n) {
      // A node on a face takes the values of its own side.
      const Vector3 x = 0.999999 * geometry.point_at(nodes[n]) + 1e-6 * geometry.centre();
      const RockValues rock = rock_of(spec, evaluator.at(x, 0, model.media[element].fields()), x);
      for (std::size_t k = 0; k < rock.size(); ++k) values[first + k * nodes.size() + n] = rock[k];
    }
  };
  mpi::together([&] { workspace.fill_rows(target, workspace.elements(), append); });
}

}  // namespace

PlasticFlow::PlasticFlow(const Workspace& workspace, const Plasticity& spec)
    : workspace_(workspace),
      relaxation_time_(spec.relaxation_time),
      yield_(workspace.pointwise->kernel<YieldArguments>("yield_nodes")),
      at_nodes_(workspace.reals(workspace.elements() * stresses * workspace.model.basis.size())),
      rock_(workspace.reals(workspace.elements() * Rock::rows * workspace.model.basis.size())),
      compliances_(workspace.device),
      flowing_(workspace.device, tetrahedra::Clusters::most) {
  fill_rock(workspace, spec, rock_);
  std::vector<double> compliances;
  for (const int element : workspace.tables.elements) {
    const double rigidity = workspace.model.media[element].rigidity();
    compliances.push_back(rigidity > 0 ? 1 / rigidity : 0);
  }
  compliances_.assign(*workspace.queue, compliances);
}

void PlasticFlow::set_tick(double length) {
  std::array<double, tetrahedra::Clusters::most> shares{};
  for (int cluster = 0; double& share : shares) {
    share = -std::expm1(-std::ldexp(length, cluster++) / relaxation_time_);
  }
  workspace_.queue->copy(flowing_.data(), shares.data(), sizeof(shares));
}

void PlasticFlow::after_tick(int /*tick*/, int last) {
  const Profile::Span span = workspace_.span("plasticity");
  const int nodes = workspace_.model.basis.size();
  workspace_.for_elements_up_to(last, [&](Index first, Index count) {
    const products::Operands operands{
        {"S", workspace_.state.operand(first * workspace_.state_size(), workspace_.state_size())},
        {"N", at_nodes_.operand()}};
    workspace_.launch(Formula::to_nodes, count, operands);
    workspace_.queue->launch(
        yield_, count * nodes,
        {at_nodes_.at(0), rock_.at(first * Rock::rows * nodes),
         workspace_.plastic_strain.at(first * nodes), compliances_.data() + first,
         workspace_.clusters.data() + first, flowing_.data(), nodes});
    workspace_.launch(Formula::from_nodes, count, operands);
  });
}

}  // namespace hugoniot::seismic
