#include "relativity/punctures.hpp"

#include <gtest/gtest.h>

#include <hugoniot/error.hpp>

namespace hugoniot::relativity {
namespace {

std::vector<Puncture> equal_binary(double half_distance, double mass, double momentum) {
  return {{{half_distance, 0, 0}, mass, {0, momentum, 0}},
          {{-half_distance, 0, 0}, mass, {0, -momentum, 0}}};
}

/// Returns a derivative of order 1 or 2 along an axis, by differences of fourth order.
double derivative(const auto& function, const Vector3& x, int axis, int order) {
  constexpr double h = 5e-3;
  const std::array weights = order == 1 ? std::array{h, -8 * h, 0.0, 8 * h, -h}
                                        : std::array{-1.0, 16.0, -30.0, 16.0, -1.0};
  double sum = 0;
  for (int n = 0; n < 5; ++n) {
    Vector3 beside = x;
    beside[axis] += (n - 2) * h;
    sum += weights[n] * function(beside);
  }
  return sum / (12 * h * h);
}

// The reference values are those of the code TwoPunctures.
TEST(Punctures, BinariesHaveTheirKnownMasses) {
  const PunctureData close(equal_binary(1.168642873, 0.453, 0.3331917498));
  EXPECT_NEAR(close.adm_mass(), 1.007876, 1e-6);
  EXPECT_NEAR(close.mass_of(0), 0.516817, 1e-6);
  const PunctureData wide(equal_binary(3, 0.47656, 0.13808));
  EXPECT_NEAR(wide.adm_mass(), 0.984618, 1e-6);
  EXPECT_NEAR(wide.mass_of(1), 0.500002, 1e-6);
}

TEST(Punctures, ASlowHoleHasTheMassOfPerturbationTheory) {
  const PunctureData moving({{{1, 2, 3}, 2, {0.006, 0, 0.008}}});
  EXPECT_NEAR((moving.adm_mass() - 2) / 1e-4, 5.0 / 8 / 2, 1e-4);
  const PunctureData spinning({{{1, 2, 3}, 2, {}, {0.006, 0.008, 0}}});
  EXPECT_NEAR((spinning.adm_mass() - 2) / 1e-4, 2.0 / 5 / 8, 1e-5);
}

TEST(Punctures, AnUnevenBinaryMeetsTheConstraints) {
  const PunctureData data({{{0.5, 1, 0.2}, 0.8, {0.1, 0.2, -0.05}, {0.1, -0.1, 0.15}},
                           {{-0.3, -0.5, -1}, 0.5, {-0.1, -0.2, 0.05}, {0, 0.05, 0.02}}});
  for (const Vector3& x : {Vector3{0.3, 0.4, -0.2}, Vector3{0.8, 1.3, 0}, Vector3{3, -2, 1}}) {
    double laplacian = 0;
    double squares = 0;
    Vector3 divergence{};
    for (int axis = 0; axis < 3; ++axis) {
      laplacian += derivative([&](const Vector3& at) { return data.psi(at); }, x, axis, 2);
      squares += dot(data.curvature(x)[axis], data.curvature(x)[axis]);
      for (int i = 0; i < 3; ++i) {
        divergence[i] +=
            derivative([&](const Vector3& at) { return data.curvature(at)[axis][i]; }, x, axis, 1);
      }
    }
    EXPECT_NEAR(laplacian * 8 * std::pow(data.psi(x), 7) / squares, -1, 1e-3);
    EXPECT_LT(norm(divergence), 1e-5 * std::sqrt(squares));
  }
}

TEST(Punctures, AnyNumberMayRestButOnlyTwoMayMove) {
  std::vector<Puncture> three{{{0, 0, 0}, 1}, {{2, 0, 0}, 2}, {{0, 4, 0}, 4}};
  const PunctureData resting(three);
  EXPECT_EQ(resting.adm_mass(), 7);
  EXPECT_DOUBLE_EQ(resting.mass_of(0), 2);
  three[1].spin[2] = 0.1;
  EXPECT_THROW(PunctureData{three}, InputError);
  EXPECT_THROW(PunctureData(equal_binary(0, 1, 0)), InputError);
}

}  // namespace
}  // namespace hugoniot::relativity
