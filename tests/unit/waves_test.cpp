#include "relativity/waves.hpp"

#include <gtest/gtest.h>

#include <numbers>

#include "relativity/sphere.hpp"

namespace hugoniot::relativity {
namespace {

using std::numbers::pi;

std::size_t place_of(int l, int m) { return l * l - 4 + l + m; }

TEST(Waves, HarmonicsHaveTheirUsualForms) {
  const double theta = 0.7;
  const double c = std::cos(theta);
  const double s = std::sin(theta);
  EXPECT_NEAR(harmonic(-2, 2, 2, theta), std::sqrt(5 / (64 * pi)) * (1 + c) * (1 + c), 1e-14);
  EXPECT_NEAR(harmonic(-2, 2, 1, theta), std::sqrt(5 / (16 * pi)) * s * (1 + c), 1e-14);
  EXPECT_NEAR(harmonic(-2, 2, 0, theta), std::sqrt(15 / (32 * pi)) * s * s, 1e-14);
  EXPECT_NEAR(harmonic(0, 1, 1, theta), -std::sqrt(3 / (8 * pi)) * s, 1e-14);
}

TEST(Waves, EachHarmonicHasOneAmplitude) {
  for (const auto& [l, m] : wave_modes()) {
    std::vector<Complex> values;
    for (const SphereNode& node : sphere_nodes()) {
      values.push_back(harmonic(-2, l, m, node.theta) * std::polar(1.0, m * node.phi + 1));
    }
    for (std::size_t n = 0; const Complex amplitude : amplitudes_of(values)) {
      EXPECT_LT(std::abs(amplitude - std::polar(n++ == place_of(l, m) ? 1.0 : 0.0, 1.0)), 1e-13);
    }
  }
}

TEST(Waves, ABurstGivesBackItsStrainAndEnergy) {
  constexpr double omega = 0.5;
  constexpr double width = 20;
  constexpr double interval = 0.5;
  const auto strain = [](double t) {
    return std::exp(Complex(-t * t / (width * width), -omega * t));
  };
  std::vector<std::vector<Complex>> psi4(wave_modes().size(), std::vector<Complex>(501));
  for (double t = -125; Complex & value : psi4[place_of(2, 2)]) {
    value =
        (std::pow(Complex(-2 * t / (width * width), -omega), 2) - 2 / (width * width)) * strain(t);
    t += interval;
  }
  const auto [modes, energy] = strain_of(psi4, interval, 0.1);
  EXPECT_LT(std::abs(modes[place_of(2, 2)][260] - strain(5)), 1e-6);
  const double integral = std::sqrt(pi / 2) * (omega * omega * width + 1 / width);
  EXPECT_NEAR(energy.back(), integral / (16 * pi), 1e-8);
}

}  // namespace
}  // namespace hugoniot::relativity
