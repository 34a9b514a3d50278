#include "base/exact_sum.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

namespace hugoniot {
namespace {

double sum_of(const std::vector<double>& terms) {
  ExactSum sum;
  for (const double term : terms) sum.add(term);
  return sum.value();
}

TEST(ExactSum, OneTermComesBackUnchanged) {
  using Limits = std::numeric_limits<double>;
  for (const double term : {0.0, 0.1, -0.1, 1e-310, Limits::denorm_min(), 1e300, -Limits::max()}) {
    EXPECT_EQ(sum_of({term}), term);
  }
}

TEST(ExactSum, TermsOfAnySizeCancelInAnyOrder) {
  std::mt19937_64 random(1);
  std::vector<double> terms{3e-200};
  for (int i = 0; i < 2000; ++i) {
    terms.push_back(std::ldexp(std::normal_distribution<>()(random), i - 1000));
    terms.push_back(-terms.back());
  }
  for (int round = 0; round < 5; ++round) {
    std::shuffle(terms.begin(), terms.end(), random);
    EXPECT_EQ(sum_of(terms), 3e-200);
  }
}

TEST(ExactSum, KeepsNanAndInfinity) {
  EXPECT_TRUE(std::isnan(sum_of({1, std::nan(""), 2})));
  EXPECT_EQ(sum_of({1, HUGE_VAL}), HUGE_VAL);
}

}  // namespace
}  // namespace hugoniot
