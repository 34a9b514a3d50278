#include "methods/ader_tet/stability.hpp"

#include "base/error.hpp"
#include "base/exact_sum.hpp"
#include "base/system.hpp"
#include "kernels/core/clock.hpp"

namespace hugoniot::seismic {
namespace {

double courant_of(const Model& model, int element) {
  const double step = std::ldexp(model.clusters.tick, model.clusters.of[element]);
  return step * model.spec.scheme.cfl / model.limits[element];
}

bool absorbs(const tetrahedra::Mesh& mesh) {
  const auto is_absorbing = [](const tetrahedra::Face& face) {
    return face.kind == FaceKind::absorbing;
  };
  return mpi::any(!mesh.own_faces(is_absorbing).empty());
}

/// Returns the logarithm of the growth of short waves over the run. The ADER predictor does not see
/// the jumps at the faces, which from order 5 on lets waves a few elements long grow.
double growth_exponent(const Model& model) {
  // The growth in one step at the stability limit, by order, from the eigenvalues of a periodic
  // box. It scales with the square of the step.
  constexpr std::array in_step{0.0, 0.0, 0.0, 1.4e-6, 2.1e-6, 6.9e-6};
  const Time& time = model.spec.time;
  const double steps = std::min(time.end.value_or(HUGE_VAL) / model.clusters.step(),
                                time.steps ? static_cast<double>(*time.steps) : HUGE_VAL);
  ExactSum sum;
  for (const int element : model.mesh.own()) {
    sum.add(std::ldexp(std::pow(courant_of(model, element), 2),
                       model.clusters.last() - model.clusters.of[element]));
  }
  return in_step[model.spec.scheme.order - 2] * steps * sum.of_all_ranks() /
         static_cast<double>(model.mesh.total());
}

}  // namespace

double largest_courant(const Model& model) {
  double most = 0;
  for (const int element : model.mesh.own()) most = std::max(most, courant_of(model, element));
  return mpi::reduced(most, MPI_MAX);
}

void refuse_unstable_run(const Model& model) {
  // This switch is for benchmarks/stability.py, which measures the limit.
  if (environment("HUGONIOT_PROBE_STABILITY")) return;
  const Case& spec = model.spec;
  if (const double courant = largest_courant(model); courant > Clock::fixed_limit) {
    fail<InputError>(
        "{}: time.step = {} is above the stability limit, which is {:.4g}; shorten it, or leave it "
        "out",
        spec.time.origin, model.clusters.tick, model.clusters.tick / courant);
  }
  constexpr double most_growth = 0.25;
  const double growth = growth_exponent(model);
  if (growth <= most_growth || absorbs(model.mesh)) return;
  fail<InputError>(
      "{}: at order {} some waves grow slowly, and with no absorbing boundary this run is {:.3g} "
      "times too long for that; use scheme.order = 4, or shorten the run or the step that much",
      spec.time.origin, spec.scheme.order, growth / most_growth);
}

}  // namespace hugoniot::seismic
