// An element's state Q has a row for each polynomial and a column for each quantity.
#include "methods/ader_tet/formulas.hpp"

#include <fmt/format.h>

#include "methods/ader_tet/material.hpp"

namespace hugoniot::seismic {
namespace {

using products::Access;
using products::Matrices;
using products::Matrix;

constexpr const char* pointwise_kernels = R"(#include "kernels/tet/pointwise.hpp"
HUGONIOT_KERNEL(slide, hugoniot::seismic::Slide<{0}>)
HUGONIOT_KERNEL(add_slip, hugoniot::seismic::AddSlip<{0}>)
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

Text copy_of(int rows, int columns = 1) {
  return {"To[ij] = From[ij]",
          {{"To", {rows, columns, Access::indexed}}, {"From", {rows, columns, Access::indexed}}}};
}

class FormulaWriter {
 public:
  explicit FormulaWriter(int order)
      : basis_(order), size_(basis_.size()), face_size_(basis_.face_size()) {}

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
  Text copy_state() const { return copy_of(size_, quantities); }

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

  Text deposit() const {
    return {"Q[iq] += amount Shape[iq]",
            {{"Q", {size_, quantities, Access::indexed}},
             {"amount", {}},
             {"Shape", {size_, quantities}}}};
  }

  /// Returns the formula for the traction at the points of a locked fault, from both sides' waves.
  Text stick() const {
    Text text = at_fault('W');
    text.formula = "S[mc] = O0[md] W0[dc] + O1[md] W1[dc]; T[pc] = B[mp] S[mc]";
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
      text.matrices[numbered('K', axis)] = known(size_, basis_.derivative(axis));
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
  int size_;
  int face_size_;
};

}  // namespace

Recipes::Recipes(const Case& spec, Traversal traversal) {
  const auto add = [&](Formula formula, const Text& text, products::Precision precision) {
    chains.try_emplace(formula, text.formula, text.matrices, precision, traversal);
  };
  const products::Precision precision = precision_of(spec);
  const FormulaWriter writer(spec.scheme.order);
  add(Formula::predict, writer.predict(), precision);
  add(Formula::correct, writer.correct(), precision);
  add(Formula::copy_wave, writer.copy_wave(), precision);
  add(Formula::copy_state, writer.copy_state(), precision);
  add(Formula::sample, writer.sample(), precision);
  if (spec.tetrahedra->steps_locally) {
    add(Formula::first_half, writer.first_half(), precision);
    add(Formula::add_wave, writer.add_wave(), precision);
  }
  if (!spec.point_sources.empty()) add(Formula::deposit, writer.deposit(), precision);
  if (!spec.tetrahedra->faults.empty()) {
    add(Formula::stick, writer.stick(), precision);
    add(Formula::slip, writer.slip(), precision);
    add(Formula::copy_slip, copy_of(sizeof(Slip) / sizeof(double)), products::Precision::f64);
  }
  for (const auto& [formula, recipe] : chains) programs.push_back(recipe.program());
  programs.push_back(
      {fmt::format(pointwise_kernels, spec.compute.single_precision ? "float" : "double"), {}});
}

}  // namespace hugoniot::seismic
