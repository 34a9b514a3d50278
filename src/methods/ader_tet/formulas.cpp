// An element's state Q has a row for each polynomial and a column for each quantity.
#include "methods/ader_tet/formulas.hpp"

#include <fmt/format.h>

#include "kernels/tet/fault_arguments.hpp"
#include "methods/ader_tet/constant_q.hpp"
#include "methods/ader_tet/fault_inputs.hpp"
#include "methods/ader_tet/material.hpp"

namespace hugoniot::seismic {
namespace {

using products::Access;
using products::Matrices;
using products::Matrix;

constexpr const char* pointwise_kernels = R"(#include "kernels/tet/fault_points.hpp"
#include "kernels/tet/finite_sources.hpp"
#include "kernels/tet/pointwise.hpp"
#include "kernels/tet/yield.hpp"
HUGONIOT_KERNEL(load_slip, hugoniot::seismic::LoadSlip<{0}>)
HUGONIOT_KERNEL(add_slip, hugoniot::seismic::AddSlip<{0}>)
HUGONIOT_KERNEL(sum_moment_rate, hugoniot::seismic::SumMomentRate)
HUGONIOT_KERNEL(release_slip, hugoniot::seismic::ReleaseSlip<{0}>)
HUGONIOT_KERNEL(sum_gluts, hugoniot::seismic::SumGluts<{0}>)
HUGONIOT_KERNEL(yield_nodes, hugoniot::seismic::Yield<{0}>)
HUGONIOT_KERNEL(track_maxima, hugoniot::seismic::TrackMaxima<{0}>)
HUGONIOT_KERNEL(find_non_finite, hugoniot::seismic::FindNonFinite<{0}>)
)";

struct Text {
  std::string formula;
  Matrices matrices;
};

Matrix known(int rows, std::vector<double> values) {
  return {.rows = rows,
          .columns = static_cast<int>(values.size()) / rows,
          .access = Access::constant,
          .values = std::move(values)};
}

Text copy_of(int rows) {
  return {"To[ij] = From[ij]",
          {{"To", {rows, 1, Access::indexed}}, {"From", {rows, 1, Access::indexed}}}};
}

/// Returns the matrix that maps a stress to its isotropic part.
Matrix isotropic_part() {
  std::vector<double> values(std::size_t{stresses} * stresses);
  for (int n = 0; n < 9; ++n) {
    values[tensor_index(3, n / 3, n / 3) + stresses * tensor_index(3, n % 3, n % 3)] = 1.0 / 3;
  }
  return known(stresses, values);
}

/// Returns the matrix that takes the stress from a row of quantities.
Matrix stress_part() {
  std::vector<double> values(std::size_t{quantities} * stresses);
  for (std::size_t k = 0; k < stresses; ++k) values[k * (quantities + 1)] = 1;
  return known(quantities, values);
}

class FormulaWriter {
 public:
  FormulaWriter(int order, int mechanisms)
      : basis_(order),
        mechanisms_(mechanisms),
        size_(basis_.size()),
        face_size_(basis_.face_size()) {}

  /// Returns the predictor: the time integral, the volume term, and the waves and local fluxes.
  Text predict() const {
    Text text = integrate_in_time(Access::strided, 1);
    // In strong form, the volume term of the time integral is the rest of the Taylor series.
    text.formula += "Q[iq] += D1[iq]";
    for (int k = 2; k < basis_.order(); ++k) text.formula += fmt::format(" + D{}[iq]", k);
    for (int face = 0; face < 4; ++face) {
      text.formula += fmt::format(
          "\nF{0}[mq] = P{0}[mi] I[iq]; O{0}[mc] = F{0}[mq] E{0}[qc]; U{0}[mc] = F{0}[mq] V{0}[qc]",
          face);
      text.matrices[numbered('P', face)] = known(face_size_, basis_.trace(face));
      text.matrices[numbered('E', face)] = {
          .rows = quantities, .columns = 3, .nonzero = wave_pattern()};
      text.matrices[numbered('V', face)] = {quantities, 3};
      text.matrices[numbered('O', face)] = text.matrices[numbered('U', face)] = {face_size_, 3};
    }
    return text;
  }

  /// Returns the corrector, which adds the neighbours' fluxes to the local ones and lifts the sum.
  Text correct() const {
    Text text{"", {{"Q", {size_, quantities}}}};
    for (int face = 0; face < 4; ++face) {
      text.formula += fmt::format(
          "C{0}[mc] = U{0}[mc] + O{0}[md] G{0}[dc]; Q[iq] += P{0}[mi] C{0}[mc] R{0}[cq]\n", face);
      text.matrices[numbered('P', face)] = known(face_size_, basis_.trace(face));
      text.matrices[numbered('U', face)] = {face_size_, 3};
      text.matrices[numbered('O', face)] = {face_size_, 3, Access::indexed};
      text.matrices[numbered('G', face)] = {3, 3};
      text.matrices[numbered('R', face)] = {3, quantities};
    }
    return text;
  }

  /// Returns the formula for a face's wave over the first half of a step. A batch is one face.
  Text first_half() const {
    Text text = integrate_in_time(Access::indexed, 0.5);
    text.formula += "O[mc] = P[mi] I[iq] E[qc]";
    text.matrices["P"] = {face_size_, size_, Access::indexed};
    text.matrices["E"] = {
        .rows = quantities, .columns = 3, .access = Access::indexed, .nonzero = wave_pattern()};
    text.matrices["O"] = {face_size_, 3, Access::indexed};
    return text;
  }

  Text copy_wave() const { return copy_of(3 * face_size_); }
  Text copy_column() const { return copy_of(size_); }

  Text add_wave() const {
    Text text = copy_wave();
    text.formula += " + sign To[ij]";
    text.matrices["sign"] = {1, 1, Access::number};
    return text;
  }

  Text sample() const {
    return {"Values[qn] = Q[iq] Basis[in]",
            {{"Values", {quantities, 1}},
             {"Q", {size_, quantities, Access::indexed}},
             {"Basis", {size_, 1, Access::indexed}}}};
  }

  /// Returns the formula that adds a source. Its stress is no strain, so it must not relax.
  Text deposit() const {
    Text text{"Q[iq] += amount Shape[iq]\n",
              {{"Q", {size_, quantities, Access::indexed}},
               {"amount", {}},
               {"Shape", {size_, quantities}}}};
    if (mechanisms_ == 0) return text;
    text.formula += "S[is] = amount Shape[iq] Stress[qs]; M[is] = S[it] Isotropic[ts]\n";
    text.matrices["Stress"] = stress_part();
    for_mechanisms(text, Access::indexed, "W{0}[is] -= Y{0} S[is] + K{0} M[is]\n");
    return text;
  }

  /// Returns the formula that lets the stress S relax for a step; see `relaxation.hpp`.
  Text relax() const {
    Text text{"M[is] = S[it] Isotropic[ts]\n", {{"S", {size_, stresses}}}};
    for_mechanisms(text, Access::strided, "W{0}[is] += Y{0} S[is] + K{0} M[is]\n");
    for_mechanisms(text, Access::strided, "S[is] -= a{0} W{0}[is]\n");
    text.formula += "N[is] = S[it] Isotropic[ts]\n";
    for_mechanisms(text, Access::strided,
                   "W{0}[is] = W{0}[is] - a{0} W{0}[is] - Y{0} S[is] - K{0} N[is]\n");
    for (int l = 0; l < mechanisms_; ++l) text.matrices[numbered('a', l)] = {1, 1, Access::indexed};
    return text;
  }

  /// Returns the formula that takes away a share of the state, which is linear between the corners.
  Text damp() const {
    Text text{"Q[iq] -=", {{"Q", {size_, quantities, Access::indexed}}}};
    for (int corner = 0; corner < 4; ++corner) {
      text.formula += fmt::format(" + d{0} M{0}[ij] Q[jq]", corner);
      text.matrices[numbered('d', corner)] = {};
      text.matrices[numbered('M', corner)] = known(size_, basis_.corner_product(corner));
    }
    return text;
  }

  Text to_nodes() const { return at_nodes("N[ns] = V[ni] S[is]", basis_.to_nodes()); }
  Text from_nodes() const { return at_nodes("S[is] += V[in] N[ns]", basis_.from_nodes()); }

  /// Returns the formula for the traction at the points of a locked fault, from both sides' waves.
  /// On entry, T is the slip times a stiffness; see `slip_penalty`.
  Text stick() const {
    Text text = at_fault('W');
    text.formula = "S[mc] = O0[md] W0[dc] + O1[md] W1[dc] - Penalty[mp] T[pc]; T[pc] = B[mp] S[mc]";
    text.matrices["Penalty"] = slip_penalty();
    return text;
  }

  /// Returns the formula that projects the slip T and its path L, and finds the incoming waves.
  Text slip() const {
    Text text = at_fault('Z');
    text.formula = R"(
      S[mc] = Weighted[mp] T[pc]; T[pc] = B[mp] S[mc]; L[pn] = B[mp] Weighted[mq] L[qn]
      A0[mc] = O1[mc] + S[md] Z1[dc]; A1[mc] = O0[mc] - S[md] Z0[dc])";
    text.matrices["Weighted"] = at_fault_points(true);
    text.matrices["L"] = {text.matrices["T"].rows, 1};
    text.matrices["A0"] = text.matrices["A1"] = {face_size_, 3, Access::indexed};
    return text;
  }

 private:
  /// Adds a statement for each mechanism, which has the memory W and the defects Y and K.
  void for_mechanisms(Text& text, Access access, std::string_view statement) const {
    text.matrices["Isotropic"] = isotropic_part();
    for (int l = 0; l < mechanisms_; ++l) {
      text.formula += fmt::format(fmt::runtime(statement), l);
      text.matrices[numbered('W', l)] = {size_, stresses, access};
      text.matrices[numbered('Y', l)] = text.matrices[numbered('K', l)] = {1, 1, access};
    }
  }

  Text at_nodes(std::string formula, std::vector<double> matrix) const {
    return {std::move(formula),
            {{"S", {size_, stresses}},
             {"N", {size_, stresses}},
             {"V", known(size_, std::move(matrix))}}};
  }

  /// Returns the Cauchy-Kovalevskaya procedure: the Taylor terms Dk over a share of the step, and
  /// their integral I. Each term has one degree less than the last, and the products skip its
  /// zeros.
  Text integrate_in_time(Access access, double share) const {
    Text text{"", {{"Q", {size_, quantities, access}}, {"dt", {1, 1, Access::indexed}}}};
    std::string integral = fmt::format("I[iq] = {} dt Q[iq]", share);
    for (int k = 1; k < basis_.order(); ++k) {
      text.formula += fmt::format("D{}[iq] =", k);
      for (int axis = 0; axis < 3; ++axis) {
        text.formula += fmt::format(" + {0} dt K{1}[ij] {2}[jp] A{1}[pq]", share / k, axis,
                                    k == 1 ? "Q" : numbered('D', k - 1));
      }
      text.formula += '\n';
      integral += fmt::format(" + {} dt D{}[iq]", share / (k + 1), k);
    }
    text.formula += integral + '\n';
    for (int axis = 0; axis < 3; ++axis) {
      text.matrices[numbered('K', axis)] =
          known(size_, basis_.derivative(tetrahedra::sparse_directions[axis]));
      text.matrices[numbered('A', axis)] = {
          .rows = quantities, .columns = quantities, .access = access, .nonzero = star_pattern()};
    }
    return text;
  }

  Matrix at_fault_points(bool is_weighted) const {
    std::vector<double> values;
    for (const auto& [at, weight] : fault_rule(basis_)) {
      for (const double value : basis_.face_values(at)) {
        values.push_back(is_weighted ? weight * value : value);
      }
    }
    return known(face_size_, values);
  }

  /// Returns the projection of slip onto the face's two highest degrees, which an added stiffness
  /// resists. The upwind flux only damps a jump of the displacement, so the elements alone hardly
  /// resist slip that is concentrated at a face's corners. Friction would let it grow into
  /// speckles. Linear slip stays free, or the penalty would not vanish on a fine mesh.
  Matrix slip_penalty() const {
    Matrix matrix = at_fault_points(true);
    const int top = basis_.order() - 1;
    for (auto entry = matrix.values.begin(); entry != matrix.values.end();) {
      for (int degree = 0; degree <= top; ++degree) {
        const double weight = degree < std::max(top - 1, 2) ? 0 : std::pow(1.0 * degree / top, 2);
        for (int n = 0; n <= degree; ++n) *entry++ *= weight;
      }
    }
    return matrix;
  }

  Text at_fault(char of_sides) const {
    Text text{"", {{"B", at_fault_points(false)}}};
    text.matrices["T"] = {text.matrices["B"].columns, 3};
    for (int side = 0; side < 2; ++side) {
      text.matrices[numbered('O', side)] = {face_size_, 3, Access::indexed};
      text.matrices[numbered(of_sides, side)] = {3, 3};
    }
    return text;
  }

  tetrahedra::Basis basis_;
  int mechanisms_;
  int size_;
  int face_size_;
};

}  // namespace

Recipes::Recipes(const Case& spec, const Compiler& compiler) {
  const auto add = [&](Formula formula, const Text& text, products::Precision precision) {
    chains.try_emplace(formula, text.formula, text.matrices, precision, compiler);
  };
  const products::Precision precision = precision_of(spec);
  const Tetrahedra& given = *spec.tetrahedra;
  const FormulaWriter writer(spec.scheme.order,
                             given.attenuation ? ConstantQ(*given.attenuation).mechanisms() : 0);
  add(Formula::predict, writer.predict(), precision);
  add(Formula::correct, writer.correct(), precision);
  add(Formula::copy_wave, writer.copy_wave(), precision);
  add(Formula::copy_column, writer.copy_column(), precision);
  add(Formula::sample, writer.sample(), precision);
  if (given.steps_locally) {
    add(Formula::first_half, writer.first_half(), precision);
    add(Formula::add_wave, writer.add_wave(), precision);
  }
  if (!spec.point_sources.empty() || !given.finite_sources.empty() || given.attenuation) {
    add(Formula::deposit, writer.deposit(), precision);
  }
  if (given.attenuation) add(Formula::relax, writer.relax(), precision);
  if (has_layers(given)) add(Formula::damp, writer.damp(), precision);
  if (given.plasticity) {
    add(Formula::to_nodes, writer.to_nodes(), precision);
    add(Formula::from_nodes, writer.from_nodes(), precision);
  }
  if (!given.faults.empty()) {
    add(Formula::stick, writer.stick(), precision);
    add(Formula::slip, writer.slip(), precision);
    add(Formula::copy_slip, copy_of(sizeof(Slip) / sizeof(double)), products::Precision::f64);
  }
  for (const auto& [formula, recipe] : chains) programs.push_back(recipe.program());
  programs.push_back(
      {fmt::format(pointwise_kernels, spec.compute.single_precision ? "float" : "double"), {}});
  std::ranges::copy(FaultInputs(spec).programs, std::back_inserter(programs));
}

bool has_layers(const Tetrahedra& spec) {
  return spec.layer_of_all > 0 || std::ranges::any_of(spec.surfaces, &Surface::layer);
}

}  // namespace hugoniot::seismic
