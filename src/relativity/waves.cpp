#include "relativity/waves.hpp"

#include <bit>
#include <numbers>

#include "relativity/sphere.hpp"

namespace hugoniot::relativity {
namespace {

using std::numbers::pi;

/// Returns the Fourier transform with exp(sign i omega t), of a power of two of values.
std::vector<Complex> transformed(const std::vector<Complex>& values, double sign) {
  const std::size_t half = values.size() / 2;
  if (half == 0) return values;
  std::array<std::vector<Complex>, 2> parts;
  for (std::size_t n = 0; n < values.size(); ++n) parts[n % 2].push_back(values[n]);
  for (std::vector<Complex>& part : parts) part = transformed(part, sign);
  std::vector<Complex> result(values.size());
  for (std::size_t n = 0; n < half; ++n) {
    const Complex odd = parts[1][n] * std::polar(1.0, sign * pi * static_cast<double>(n) /
                                                          static_cast<double>(half));
    result[n] = parts[0][n] + odd;
    result[n + half] = parts[0][n] - odd;
  }
  return result;
}

/// Returns a series integrated that many times, as if nothing were slower than `cutoff`.
std::vector<Complex> integrated(std::vector<Complex> series, int times, double interval,
                                double cutoff) {
  const std::size_t count = series.size();
  // Zeros keep the two ends apart.
  series.resize(std::bit_ceil(2 * count));
  series = transformed(series, -1);
  const auto size = static_cast<double>(series.size());
  for (double n = 0; Complex & amplitude : series) {
    const double cycles = std::remainder(n++ / size, 1);
    const double omega =
        std::copysign(std::max(2 * pi * std::abs(cycles) / interval, cutoff), cycles);
    // An odd power has no sign at the ends of the spectrum, and a real series must stay real.
    const bool has_no_sign = times % 2 == 1 && (cycles == 0 || std::abs(cycles) == 0.5);
    amplitude = has_no_sign ? 0 : amplitude / (size * std::pow(Complex(0, omega), times));
  }
  series = transformed(series, 1);
  series.resize(count);
  return series;
}

std::vector<Complex> make_weights() {
  std::vector<Complex> weights;
  for (const auto& [l, m] : wave_modes()) {
    for (const SphereNode& node : sphere_nodes()) {
      weights.push_back(node.weight * harmonic(-2, l, m, node.theta) *
                        std::polar(1.0, -m * node.phi));
    }
  }
  return weights;
}

}  // namespace

const std::vector<Mode>& wave_modes() {
  static const std::vector<Mode> modes = [] {
    std::vector<Mode> all;
    for (int l = 2; l <= 4; ++l) {
      for (int m = -l; m <= l; ++m) all.push_back({l, m});
    }
    return all;
  }();
  return modes;
}

std::vector<Complex> amplitudes_of(std::span<const Complex> values) {
  static const std::vector<Complex> weights = make_weights();
  std::vector<Complex> amplitudes(wave_modes().size());
  for (std::size_t n = 0; n < weights.size(); ++n) {
    amplitudes[n / values.size()] += weights[n] * values[n % values.size()];
  }
  return amplitudes;
}

Strain strain_of(const std::vector<std::vector<Complex>>& psi4, double interval, double lowest) {
  Strain strain;
  std::vector<double> power(psi4[0].size());
  for (std::size_t mode = 0; mode < psi4.size(); ++mode) {
    const double cutoff = lowest * std::max(std::abs(wave_modes()[mode].m), 1) / 2;
    strain.modes.push_back(integrated(psi4[mode], 2, interval, cutoff));
    for (std::size_t n = 0; const Complex news : integrated(psi4[mode], 1, interval, cutoff)) {
      power[n++] += std::norm(news) / (16 * pi);
    }
  }
  strain.energy.resize(power.size());
  for (std::size_t n = 1; n < power.size(); ++n) {
    strain.energy[n] = strain.energy[n - 1] + interval * (power[n - 1] + power[n]) / 2;
  }
  return strain;
}

}  // namespace hugoniot::relativity
