// A generalised Maxwell body whose quality factor Q is nearly constant in a band (Emmerich and Korn
// 1987). With the relaxation frequencies w_l and the defects Y_l, a modulus at the frequency w is
//
//   M(w) = M_unrelaxed (1 - sum_l Y_l w_l / (w_l + i w)),   Q = Re M / Im M
#pragma once

#include <complex>

#include "case/tetrahedra.hpp"

namespace hugoniot::seismic {

class ConstantQ {
 public:
  /// The largest relative error of Q that the default number of mechanisms allows.
  static constexpr double tolerance = 0.05;

  /// Throws InputError if the band is too wide.
  explicit ConstantQ(const Attenuation& spec);

  int mechanisms() const { return static_cast<int>(frequencies_.size()); }
  /// Returns the angular relaxation frequencies, which all materials share.
  const std::vector<double>& frequencies() const { return frequencies_; }

  std::vector<double> defects(double quality) const;
  /// Returns the unrelaxed wave speed over the phase speed at the reference frequency.
  double speed_ratio(double quality) const;
  /// Returns the largest relative error of Q in the band.
  double error(double quality) const;

 private:
  /// Returns the defects, times Q, that minimise the largest error.
  std::vector<double> fit(double loss) const;
  /// Returns the relative error of 1 / Q at each sample of the band, for such scaled defects.
  std::vector<double> errors(const std::vector<double>& scaled, double loss) const;
  double largest_error(const std::vector<double>& scaled, double loss) const;
  double choose_frequencies(int count);

  std::vector<double> samples_;
  double reference_;
  std::vector<double> frequencies_;
  /// The results of `fit` at even steps of 1 / Q, from 0 on.
  std::vector<std::vector<double>> table_;
};

}  // namespace hugoniot::seismic
