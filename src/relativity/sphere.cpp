#include "relativity/sphere.hpp"

#include <numbers>

namespace hugoniot::relativity {
namespace {

std::vector<SphereNode> make_nodes() {
  constexpr int latitudes = 20;
  constexpr int longitudes = 24;
  constexpr double step = 2 * std::numbers::pi / longitudes;
  std::vector<SphereNode> nodes;
  for (int n = 0; n < latitudes * longitudes; ++n) {
    const double theta = angle_of(n / longitudes, latitudes);
    const double z = std::cos(theta);
    const double s = std::sin(theta);
    const double phi = (n % longitudes + 0.5) * step;
    const double x = std::cos(phi);
    const double y = std::sin(phi);
    nodes.push_back({theta,
                     phi,
                     2 * fejer_weight(n / longitudes, latitudes) * step,
                     {{{s * x, s * y, z}, {z * x, z * y, -s}, {-y, x, 0}}}});
  }
  return nodes;
}

double factorial(int n) { return std::tgamma(n + 1); }

}  // namespace

double angle_of(int n, int count) { return std::numbers::pi * (n + 0.5) / count; }

double fejer_weight(int n, int count) {
  double sum = 1;
  for (int k = 1; 2 * k < count; ++k) {
    sum -= 2 * std::cos(2 * k * angle_of(n, count)) / (4 * k * k - 1);
  }
  return sum / count;
}

const std::vector<SphereNode>& sphere_nodes() {
  static const std::vector<SphereNode> nodes = make_nodes();
  return nodes;
}

double harmonic(int s, int l, int m, double theta) {
  if (l < std::abs(m)) return 0;
  double sum = 0;
  for (int k = std::max(0, m + s); k <= std::min(l + m, l + s); ++k) {
    sum += ((k + s) % 2 == 0 ? 1 : -1) * std::pow(std::cos(theta / 2), 2 * l + m + s - 2 * k) *
           std::pow(std::sin(theta / 2), 2 * k - s - m) /
           (factorial(l + m - k) * factorial(l + s - k) * factorial(k) * factorial(k - s - m));
  }
  return sum * std::sqrt((2 * l + 1) / (4 * std::numbers::pi) * factorial(l + m) *
                         factorial(l - m) * factorial(l + s) * factorial(l - s));
}

}  // namespace hugoniot::relativity
