// This is adaptive quadrature, in which a signal's bounds show what lies between the samples.
#include "case/step_bounds.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/error.hpp"

namespace hugoniot {
namespace {

constexpr std::size_t most_pieces = 1 << 18;
constexpr int most_bisections = 80;
/// The shortest piece, relative to the time at its end.
constexpr double shortest_piece = 1e-13;
/// The weakest peak that is searched for, relative to the integral. Loose bounds shrink only in
/// proportion to the pieces, so ruling out weaker peaks would take millions of them.
constexpr double weakest_peak = 4e-4;

struct TimePiece {
  Range time;
  double mean;
  /// The estimated quadrature error of one step over the piece.
  double error;
  /// No value of a signal that the samples resolve lies above this.
  double ceiling;
  /// What a peak that the samples miss could add to the integral.
  double hidden;
};

class Quadrature {
 public:
  Quadrature(const Signal& signal, const Range& run, int order)
      : signal_(signal), run_(run), order_(order) {}

  /// Samples a piece. The samples reach beyond it, so that a kink at its end counts too.
  TimePiece piece(const Range& time) const {
    const double length = time.width();
    const Range window{std::max(time.lower - length / 4, run_.lower),
                       std::min(time.upper + length / 4, run_.upper)};
    std::array<double, 7> values{};
    for (int n = 0; double& value : values) {
      value = signal_.upper_bound(Range::of(window.at(n++ / 6.0)));
      if (!std::isfinite(value)) value = 0;
    }
    const auto [least, most] = std::ranges::minmax(values);
    // Bounds are wider than the values, by about as much as those vary.
    const double ceiling = most + (most - least);
    const double excess = signal_.upper_bound(time) - ceiling;
    return {time, values[3], length * mean_error(values, 6 * length / window.width()), ceiling,
            excess > 0 ? length * excess : 0};
  }

 private:
  /// Estimates the error of the signal's mean over a step that spans `span` sample intervals.
  double mean_error(std::array<double, 7> values, double span) const {
    for (int pass = 0; pass < order_; ++pass) {
      std::adjacent_difference(values.begin(), values.end(), values.begin());
    }
    double largest = 0;
    for (int n = order_; n < std::ssize(values); ++n) {
      largest = std::max(largest, std::abs(values[n]));
    }
    return largest * std::pow(span, order_) / (order_ == 2 ? 24 : 2880);
  }

  const Signal& signal_;
  Range run_;
  int order_;
};

double median_of(std::vector<TimePiece> pieces, double duration) {
  std::ranges::sort(pieces, {}, &TimePiece::mean);
  double passed = 0;
  for (const TimePiece& piece : pieces) {
    passed += piece.time.width();
    if (passed >= duration / 2) return piece.mean;
  }
  return pieces.back().mean;
}

/// Returns the error budget, relative to the signal's integral above its median, so that a weak
/// pulse counts fully. A lasting oscillation, whose errors cancel, needs only some 15 steps a
/// period.
double allowed_error(const std::vector<TimePiece>& pieces, double duration, double tolerance) {
  const double background = median_of(pieces, duration);
  double above = 0;
  double below = 0;
  Range values = Range::of(background);
  for (const TimePiece& piece : pieces) {
    (piece.mean > background ? above : below) +=
        std::abs(piece.mean - background) * piece.time.width();
    values = values.joined(Range::of(piece.mean));
  }
  const double swing = std::min(above, below);
  const double lasting = swing > 0 ? swing / (values.width() * duration) : 0;
  const double rounding = 1e-13 * std::abs(background) * duration;
  return tolerance * (above + below) + 0.15 * lasting * swing + rounding;
}

/// Halves the pieces that have over their share of the error, and returns whether there were any.
bool bisect(std::vector<TimePiece>& pieces, const Quadrature& quadrature, double allowed,
            double allowed_hidden) {
  const auto count = static_cast<double>(pieces.size());
  std::vector<TimePiece> finer;
  for (const TimePiece& piece : pieces) {
    const auto [start, end] = piece.time;
    const bool is_resolved =
        piece.error * count <= allowed && piece.hidden * count <= allowed_hidden;
    if (is_resolved || end - start < shortest_piece * end) {
      finer.push_back(piece);
      continue;
    }
    const double middle = std::midpoint(start, end);
    finer.insert(finer.end(), {quadrature.piece({start, middle}), quadrature.piece({middle, end})});
  }
  pieces.swap(finer);
  return pieces.size() > finer.size();
}

/// Returns whether a piece hides a real peak, and does not just have loose bounds.
bool has_missed_peak(const Signal& signal, const TimePiece& piece) {
  const double high = piece.ceiling + 0.5 * piece.hidden / piece.time.width();
  std::vector<Range> open{piece.time};
  for (int looks = 0; looks < 2000 && !open.empty(); ++looks) {
    const Range time = open.back();
    open.pop_back();
    const double middle = time.at(0.5);
    if (signal.upper_bound(Range::of(middle)) > high) return true;
    if (time.width() < shortest_piece * time.upper || signal.upper_bound(time) <= high) continue;
    open.insert(open.end(), {{time.lower, middle}, {middle, time.upper}});
  }
  return false;
}

std::vector<StepBound> with_growth(const std::vector<StepBound>& bounds, double growth,
                                   const Range& run) {
  const double duration = run.width();
  std::vector<StepBound> all;
  double time = run.lower;
  double step = duration;
  const auto grow = [&](double until, double longest) {
    while (time < until && step < longest) {
      const double next = std::min(time + step, until);
      all.push_back({{time, next}, step});
      step += growth * (next - time);
      time = next;
    }
    if (time < until && longest < duration) all.push_back({{time, until}, longest});
    time = until;
    step = std::min(step, longest);
  };
  for (const StepBound& bound : bounds) {
    grow(bound.time.lower, duration);
    grow(bound.time.upper, bound.step);
  }
  grow(run.upper, duration);
  return all;
}

}  // namespace

std::vector<StepBound> find_step_bounds(const Signal& signal, const Range& run, int order) {
  const double duration = run.width();
  const Quadrature quadrature(signal, run, order);
  std::vector<TimePiece> pieces{quadrature.piece(run)};
  const auto allowed = [&] { return allowed_error(pieces, duration, signal.tolerance); };
  const auto allowed_hidden = [&] {
    return allowed_error(pieces, duration, std::max(signal.tolerance, weakest_peak));
  };
  for (int round = 0; round < most_bisections && pieces.size() < most_pieces; ++round) {
    if (!bisect(pieces, quadrature, allowed(), allowed_hidden())) break;
  }
  const TimePiece worst = std::ranges::max(pieces, {}, &TimePiece::hidden);
  if (pieces.size() >= most_pieces && worst.hidden > 100 * allowed_hidden() / most_pieces &&
      has_missed_peak(signal, worst)) {
    fail<InputError>(
        "a source or a boundary has too many brief pulses to follow, such as near t = {:.6g}; give "
        "their mean instead, or a shorter time.end",
        worst.time.lower);
  }
  // Equidistributing the error gives the fewest steps.
  const auto root = [order](const TimePiece& piece) {
    return std::pow(piece.error, 1.0 / (order + 1));
  };
  double sum = 0;
  for (const TimePiece& piece : pieces) sum += root(piece);
  const double scale = std::pow(allowed() / sum, 1.0 / order);
  std::vector<StepBound> bounds;
  for (const TimePiece& piece : pieces) {
    const double length = piece.time.width();
    const double step = length * scale / root(piece);
    // Only at a singularity is a piece's own length far too long.
    if (step < duration) bounds.push_back({piece.time, std::max(step, length / 16)});
  }
  return signal.growth > 0 ? with_growth(bounds, signal.growth, run) : bounds;
}

}  // namespace hugoniot
