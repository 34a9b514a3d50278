#include "methods/ader_tet/constant_q.hpp"

#include <numbers>
#include <numeric>

#include "base/error.hpp"
#include "base/linear_solve.hpp"
#include "case/limits.hpp"

namespace hugoniot::seismic {
namespace {

constexpr int sample_count = 49;
constexpr int table_steps = 40;
constexpr double most_loss = 1 / limits::least_quality;

/// Returns a mechanism's share in 1 - M / M_unrelaxed, for a defect of 1.
std::complex<double> response(double relaxation, double frequency) {
  return relaxation / std::complex(relaxation, frequency);
}

/// Returns a mechanism's term in Im M + (M_unrelaxed - Re M) / Q, which is linear in the defects.
double term_of(double relaxation, double frequency, double loss) {
  return loss * response(relaxation, frequency).real() - response(relaxation, frequency).imag();
}

}  // namespace

ConstantQ::ConstantQ(const Attenuation& spec)
    : reference_(2 * std::numbers::pi * spec.reference_frequency) {
  const auto [lowest, highest] = spec.band;
  for (int n = 0; n < sample_count; ++n) {
    samples_.push_back(2 * std::numbers::pi * lowest *
                       std::pow(highest / lowest, n / (sample_count - 1.0)));
  }
  int count = spec.mechanisms.value_or(1);
  double least = choose_frequencies(count);
  while (!spec.mechanisms && least > tolerance && count < limits::mechanisms) {
    least = choose_frequencies(++count);
  }
  if (least > (spec.mechanisms ? 1 : tolerance)) {
    fail<InputError>("{}: {} mechanisms cannot keep Q constant from {} to {}; narrow the band",
                     spec.origin, count, lowest, highest);
  }
  for (int n = 0; n <= table_steps; ++n) table_.push_back(fit(most_loss * n / table_steps));
}

/// Spaces the frequencies evenly in their logarithm, over the range that gives the least error for
/// any allowed Q. Returns that error.
double ConstantQ::choose_frequencies(int count) {
  const double middle = std::sqrt(samples_.front() * samples_.back());
  std::pair<double, std::vector<double>> best{HUGE_VAL, std::vector(count, middle)};
  for (int trial = 0; trial <= 30; ++trial) {
    const double range = std::pow(samples_.back() / samples_.front(), 0.7 + 0.01 * trial) * 1.5;
    frequencies_.clear();
    for (int n = 0; n < count; ++n) {
      frequencies_.push_back(middle * std::pow(range, count > 1 ? n / (count - 1.0) - 0.5 : 0));
    }
    const double error =
        std::max(largest_error(fit(0), 0), largest_error(fit(most_loss), most_loss));
    if (error < best.first) best = {error, frequencies_};
  }
  frequencies_ = best.second;
  return best.first;
}

/// Lawson's method: least squares, with weights that grow where the error is large.
std::vector<double> ConstantQ::fit(double loss) const {
  const std::size_t count = frequencies_.size();
  std::vector<double> weights(samples_.size(), 1);
  std::vector<double> terms;
  for (const double frequency : samples_) {
    for (const double each : frequencies_) terms.push_back(term_of(each, frequency, loss));
  }
  std::vector<double> scaled;
  for (int round = 0; round < 40; ++round) {
    std::vector<double> normal(count * count);
    std::vector<double> right(count);
    for (std::size_t n = 0; n < terms.size(); ++n) {
      const double weighted = weights[n / count] * terms[n];
      right[n % count] += weighted;
      for (std::size_t l = 0; l < count; ++l) {
        normal[n % count * count + l] += weighted * terms[n - n % count + l];
      }
    }
    scaled = solve_linear(mechanisms(), normal, right);
    std::ranges::transform(weights, errors(scaled, loss), weights.begin(),
                           [](double weight, double error) { return weight * std::abs(error); });
    const double total = std::reduce(weights.begin(), weights.end());
    for (double& weight : weights) weight = weight / total + 1e-9;
  }
  return scaled;
}

std::vector<double> ConstantQ::errors(const std::vector<double>& scaled, double loss) const {
  std::vector<double> found;
  for (const double frequency : samples_) {
    std::complex<double> sum = 0;
    for (std::size_t l = 0; l < scaled.size(); ++l) {
      sum += scaled[l] * response(frequencies_[l], frequency);
    }
    found.push_back(-sum.imag() / (1 - loss * sum.real()) - 1);
  }
  return found;
}

/// A negative defect would feed energy in, so it counts as an infinite error.
double ConstantQ::largest_error(const std::vector<double>& scaled, double loss) const {
  if (!std::ranges::all_of(scaled, [](double defect) { return defect >= 0; })) return HUGE_VAL;
  double largest = 0;
  for (const double error : errors(scaled, loss)) {
    largest = std::max(largest, std::abs(error / (1 + error)));
  }
  return largest;
}

std::vector<double> ConstantQ::defects(double quality) const {
  const double position = table_steps / (quality * most_loss);
  const int below = std::min(static_cast<int>(position), table_steps - 1);
  std::vector<double> found(frequencies_.size());
  std::ranges::transform(table_[below], table_[below + 1], found.begin(), [&](double a, double b) {
    return std::lerp(a, b, position - below) / quality;
  });
  return found;
}

/// A reference frequency outside the band is brought to its edge by the dispersion of an exactly
/// constant Q (Kjartansson 1979).
double ConstantQ::speed_ratio(double quality) const {
  const double frequency = std::clamp(reference_, samples_.front(), samples_.back());
  std::complex<double> modulus = 1;
  for (std::size_t l = 0; const double defect : defects(quality)) {
    modulus -= defect * response(frequencies_[l++], frequency);
  }
  return std::pow(frequency / reference_, std::atan(1 / quality) / std::numbers::pi) *
         (1.0 / std::sqrt(modulus)).real();
}

double ConstantQ::error(double quality) const {
  std::vector<double> scaled = defects(quality);
  for (double& defect : scaled) defect *= quality;
  return largest_error(scaled, 1 / quality);
}

}  // namespace hugoniot::seismic
