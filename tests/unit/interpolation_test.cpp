// Seeded property tests of the profile from which a cell's children are made.
// clang-format off
#include "kernels/dialect/host.hpp"
#include "kernels/amr/interpolation.hpp"
// clang-format on

#include <gtest/gtest.h>

#include <random>

#include "equations/euler.hpp"

namespace hugoniot::amr {
namespace {

using Gas = Physics<Equation, 3, double>;

struct Star {
  Gas::State centre;
  Vector<Gas::State, 6> neighbours;

  Profile<Gas> profile(const Gas& gas) const {
    Profile<Gas> result(gas, centre);
    for (int axis = 0; axis < 3; ++axis) {
      result.set_slope(axis, neighbours[2 * axis], neighbours[2 * axis + 1]);
    }
    return result;
  }
};

/// Cold and fast, so that a child's kinetic energy easily exceeds its energy.
Star random_star(const Gas& gas, std::mt19937& random) {
  std::uniform_real_distribution<> unit(0.1, 1);
  const auto state = [&] {
    return gas.from_primitives(
        {unit(random), unit(random), unit(random), unit(random), 1e-2 * unit(random)});
  };
  return {state(), {state(), state(), state(), state(), state(), state()}};
}

bool all_admissible(const Gas& gas, const Profile<Gas>& profile) {
  bool good = true;
  for (int child = 0; child < 8; ++child) good &= gas.admissible(gas.derive(profile.child(child)));
  return good;
}

void expect_mean_and_range(const Star& star, const Profile<Gas>& profile, int k) {
  double low = star.centre[k];
  double high = low;
  for (const Gas::State& neighbour : star.neighbours.values) {
    low = std::min(low, neighbour[k]);
    high = std::max(high, neighbour[k]);
  }
  double sum = 0;
  for (int child = 0; child < 8; ++child) {
    sum += profile.child(child)[k];
    EXPECT_GE(profile.child(child)[k], low - 1e-15);
    EXPECT_LE(profile.child(child)[k], high + 1e-15);
  }
  EXPECT_NEAR(sum / 8, star.centre[k], 1e-15);
}

TEST(Profile, ChildrenKeepTheMeanTheRangeAndAdmissibility) {
  const Gas gas(Parameters{{1.4}});
  std::mt19937 random(13);
  int rescued = 0;
  for (int round = 0; round < 1000; ++round) {
    const Star star = random_star(gas, random);
    Profile<Gas> profile = star.profile(gas);
    for (int k = 0; k < Gas::unknowns; ++k) expect_mean_and_range(star, profile, k);
    rescued += all_admissible(gas, profile) ? 0 : 1;
    profile.flatten_unless_admissible();
    EXPECT_TRUE(all_admissible(gas, profile));
  }
  EXPECT_GT(rescued, 100);
}

}  // namespace
}  // namespace hugoniot::amr
