#include "methods/ader_tet/energies.hpp"

#include <numeric>

#include "base/exact_sum.hpp"
#include "kernels/tet/split_stress.hpp"

namespace hugoniot::seismic {
namespace {

using Sums = std::map<std::string, ExactSum>;

/// Calls `visit(element, values)` for each of the rank's elements, with its part of the array.
void for_each_element(const Workspace& workspace, const Reals& array, Index width,
                      const auto& visit) {
  constexpr Index piece = 4096;
  for (Index first = 0; first < workspace.elements(); first += piece) {
    const Index count = std::min(piece, workspace.elements() - first);
    const std::vector<double> values = array.download(first * width, count * width);
    for (Index n = 0; n < count; ++n) {
      visit(workspace.tables.elements[first + n], std::span(values).subspan(n * width, width));
    }
  }
}

/// The basis is orthonormal, so an element's mean energy is the sum of that of its coefficients.
void add_waves(const Workspace& workspace, Sums& sums) {
  const Model& model = workspace.model;
  const Index size = model.basis.size();
  ExactSum& kinetic = sums["kinetic_energy"];
  ExactSum& strain = sums["strain_energy"];
  for_each_element(
      workspace, workspace.state, workspace.state_size(), [&](int element, auto state) {
        const Material& material = model.media.unrelaxed(element);
        const double volume = model.mesh.geometry(element).volume();
        const std::span velocities = state.subspan(stresses * size);
        kinetic.add(
            volume * material.density / 2 *
            std::inner_product(velocities.begin(), velocities.end(), velocities.begin(), 0.0));
        double density = 0;
        for (Index n = 0; n < size; ++n) {
          Tensor stress{};
          for (int k = 0; k < stresses; ++k) stress[k] = state[k * size + n];
          const SplitStress split(stress);
          density += split.mean * split.mean / (2 * material.bulk_modulus());
          if (material.s_speed > 0) density += split.second_invariant / (2 * material.rigidity());
        }
        strain.add(volume * density);
      });
}

void add_plastic_flow(const Workspace& workspace, ExactSum& moment) {
  const Model& model = workspace.model;
  const Index size = model.basis.size();
  // The first coefficient is the mean.
  const std::vector<double> to_basis = model.basis.from_nodes();
  for_each_element(workspace, workspace.plastic_strain, size, [&](int element, auto strains) {
    double mean = 0;
    for (Index n = 0; n < size; ++n) mean += to_basis[n * size] * strains[n];
    moment.add(model.mesh.geometry(element).volume() * model.media[element].rigidity() * mean);
  });
}

void add_faults(const Workspace& workspace, const Faults& faults, Sums& sums) {
  ExactSum& moment = sums["moment"];
  ExactSum& work = sums["frictional_work"];
  ExactSum& radiated = sums["radiated_energy"];
  const std::vector<double> values = faults.download();
  for (std::span next(values); const FaultFace& face : workspace.tables.faults) {
    const double area = workspace.model.area(workspace.model.faults.faces[face.number]);
    for (const auto& [at, weight] : faults.rule()) {
      const Slip point =
          Faults::slip_at(std::exchange(next, next.subspan(Faults::values_in_point)));
      if (!faults.is_own(face.number)) continue;
      moment.add(weight * faults.moment_per_slip(face.number) * point.path);
      work.add(weight * area * point.frictional_work);
      radiated.add(weight * area * (point.released_energy - point.static_energy));
    }
  }
}

}  // namespace

std::map<std::string, double> find_energies(const Workspace& workspace, const Faults* faults) {
  Sums sums;
  add_waves(workspace, sums);
  // The stress at a point source is singular, so its energy would only measure the mesh.
  const Case& spec = workspace.model.spec;
  if (!spec.point_sources.empty() || !spec.tetrahedra->finite_sources.empty()) {
    sums.erase("strain_energy");
  }
  if (spec.tetrahedra->plasticity) {
    add_plastic_flow(workspace, sums["plastic_moment"]);
  }
  if (faults != nullptr) add_faults(workspace, *faults, sums);
  std::map<std::string, double> totals;
  for (const auto& [name, sum] : sums) totals[name] = sum.of_all_ranks();
  return totals;
}

}  // namespace hugoniot::seismic
