#include "data/okada.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace hugoniot {
namespace {

constexpr double radians_in_degree = std::numbers::pi / 180;

/// Beyond this many times its size, a fault counts as a point, which errs by under 1%.
constexpr double far_field = 12;

/// Okada drops a term whose denominator vanishes.
double unless_singular(double denominator, double size) {
  return denominator > 1e-12 * size ? 1 / denominator : 0;
}

}  // namespace

double Subfault::share_at(double time) const {
  if (time <= rupture_time) return 0;
  return time >= rupture_time + rise_time ? 1 : (time - rupture_time) / rise_time;
}

Okada::Okada(const Subfault& fault)
    : fault_(fault),
      sin_strike_(std::sin(fault.strike * radians_in_degree)),
      cos_strike_(std::cos(fault.strike * radians_in_degree)),
      sin_dip_(std::sin(fault.dip * radians_in_degree)),
      cos_dip_(fault.dip > 90 - 1e-4 ? 0 : std::cos(fault.dip * radians_in_degree)),
      strike_slip_(fault.slip * std::cos(fault.rake * radians_in_degree)),
      dip_slip_(fault.slip * std::sin(fault.rake * radians_in_degree)),
      ratio_(1 - 2 * fault.poisson) {}

/// Okada's equations (25) to (30), times 2 pi.
double Okada::at_corner(double xi, double eta, double q) const {
  const double r = std::sqrt(xi * xi + eta * eta + q * q);
  if (r == 0) return 0;
  const double y = eta * cos_dip_ + q * sin_dip_;
  const double d = eta * sin_dip_ - q * cos_dip_;
  const double over_eta = unless_singular(r + eta, r);
  const double over_xi = unless_singular(r + xi, r);
  const double angle = q == 0 ? 0 : std::atan(xi * eta / (q * r));
  double i4 = -ratio_ * q / (r + d);
  double i5 = -ratio_ * xi * sin_dip_ / (r + d);
  if (cos_dip_ != 0) {
    const double log_eta = over_eta != 0 ? std::log(r + eta) : -std::log(r - eta);
    i4 = ratio_ / cos_dip_ * (std::log(r + d) - sin_dip_ * log_eta);
    const double x = std::sqrt(xi * xi + q * q);
    const double above = eta * (x + q * cos_dip_) + x * (r + x) * sin_dip_;
    i5 = xi == 0 ? 0 : 2 * ratio_ / cos_dip_ * std::atan(above / (xi * (r + x) * cos_dip_));
  }
  const double of_strike = (d / r + sin_dip_) * q * over_eta + i4 * sin_dip_;
  const double of_dip = d * q / r * over_xi + sin_dip_ * (angle - i5 * cos_dip_);
  const double of_opening =
      y * q / r * over_xi + cos_dip_ * (xi * q / r * over_eta - angle) - i5 * sin_dip_ * sin_dip_;
  return fault_.opening * of_opening - strike_slip_ * of_strike - dip_slip_ * of_dip;
}

/// Okada's equations (8) to (12), times 2 pi, for a unit area.
double Okada::of_point_source(double x, double y, double depth) const {
  const double p = y * cos_dip_ + depth * sin_dip_;
  const double q = y * sin_dip_ - depth * cos_dip_;
  const double r = std::sqrt(x * x + y * y + depth * depth);
  const double shared = (2 * r + depth) / (r * r * r * (r + depth) * (r + depth));
  const double i4 = -ratio_ * x * y * shared;
  const double i5 = ratio_ * (1 / (r * (r + depth)) - x * x * shared);
  const double factor = 3 * depth * q / (r * r * r * r * r);
  return fault_.opening * (factor * q - i5 * sin_dip_ * sin_dip_) -
         strike_slip_ * (factor * x + i4 * sin_dip_) -
         dip_slip_ * (factor * p - i5 * sin_dip_ * cos_dip_);
}

double Okada::uplift(double east, double north) const {
  const double length = fault_.length;
  const double width = fault_.width;
  const double along = east * sin_strike_ + north * cos_strike_;
  const double left = north * sin_strike_ - east * cos_strike_;
  const double reach = far_field * std::max(length, width);
  if (along * along + left * left > reach * reach) {
    return length * width / (2 * std::numbers::pi) *
           of_point_source(along, left + width / 2 * cos_dip_, fault_.depth + width / 2 * sin_dip_);
  }
  const double top = left * cos_dip_ + fault_.depth * sin_dip_;
  const double q = left * sin_dip_ - fault_.depth * cos_dip_;
  const auto across = [&](double xi) {
    return at_corner(xi, top + width, q) - at_corner(xi, top, q);
  };
  return (across(along + length / 2) - across(along - length / 2)) / (2 * std::numbers::pi);
}

}  // namespace hugoniot
