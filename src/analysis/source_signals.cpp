#include "analysis/source_signals.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>

#include "analysis/given_states.hpp"

namespace hugoniot::analysis {
namespace {

constexpr int search_samples = 1 << 20;
constexpr int samples_in_time = 1 << 17;

/// Where and when a term of the source differs most from its first value.
struct Peak {
  double change = 0;
  const PlacedState* place = nullptr;
  double time = 0;
};

std::vector<Peak> find_peaks(const HostEquation& equation, const std::vector<PlacedState>& places,
                             const Range& run) {
  std::vector<Peak> peaks(equation.unknowns());
  int sample = 0;
  for (const PlacedState& place : places) {
    const State first = equation.source(place.q, place.x, run.lower);
    for (Index n = 0; n < search_samples / std::ssize(places); ++n) {
      const double time = run.at(std::fmod(++sample * std::numbers::phi, 1.0));
      const State later = equation.source(place.q, place.x, time);
      for (std::size_t k = 0; k < peaks.size(); ++k) {
        const double change = std::abs(later[k] - first[k]);
        if (change > peaks[k].change) peaks[k] = {change, &place, time};
      }
    }
  }
  return peaks;
}

/// Makes a signal whose upper bound over an interval is estimated from dense samples.
Signal signal_of(const std::function<double(double)>& value, const Peak& peak, const Range& run) {
  auto samples = std::make_shared<std::vector<std::pair<double, double>>>();
  const auto add = [&](double time) { samples->emplace_back(time, value(time)); };
  for (int n = 0; n < samples_in_time; ++n) add(run.at(1.0 * n / samples_in_time));
  add(peak.time);
  std::ranges::sort(*samples, {}, &std::pair<double, double>::first);
  return {[value, samples](const Range& time) {
    double most = std::max(value(time.lower), value(time.upper));
    auto next =
        std::ranges::lower_bound(*samples, time.lower, {}, &std::pair<double, double>::first);
    for (; next != samples->end() && next->first <= time.upper; ++next) {
      most = std::max(most, next->second);
    }
    return most;
  }};
}

}  // namespace

SignalSearch search_of_source(const Case& spec) {
  if (!is_users_own(spec) || !spec.equation.has_coded_source) {
    return {};
  }
  const auto equation = std::make_shared<const HostEquation>(spec);
  std::vector<PlacedState> places = placed_states(*equation, given_tables(spec).front());
  const auto reads_time = [&](const PlacedState& place) {
    return equation->source_reads_time(place.q, place.x);
  };
  if (std::ranges::none_of(places, reads_time)) return {};
  return [equation, places = std::move(places)](const Range& run) {
    std::vector<Signal> signals;
    for (int k = 0; const Peak& peak : find_peaks(*equation, places, run)) {
      for (const double sign : {1.0, -1.0}) {
        if (peak.place == nullptr) continue;
        const auto value = [equation, place = *peak.place, k, sign](double time) {
          return sign * equation->source(place.q, place.x, time)[k];
        };
        signals.push_back(signal_of(value, peak, run));
      }
      ++k;
    }
    return signals;
  };
}

}  // namespace hugoniot::analysis
