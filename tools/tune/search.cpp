#include "tools/tune/search.hpp"

#include <algorithm>
#include <cmath>

namespace hugoniot::tune {
namespace {

class Search {
 public:
  Search(const Report& first, const Measure& measure)
      : first_(first),
        measure_(measure),
        best_(first.measurement),
        measured_{best_},
        tried_{best_.choice} {}

  /// Varies first the settings that a run can adopt itself, and then those that it can only advise.
  std::vector<Measurement> run(int most_ranks) && {
    vary_offload();
    for (const std::string& kernel : first_.kernels) try_with(&Choice::kernel, kernel);
    const Choice own = best_.choice;
    for (int ranks = 2; ranks <= most_ranks; ranks += ranks < 4 ? 1 : ranks) {
      try_with(&Choice::ranks, ranks);
    }
    if (best_.choice != own) vary_offload();
    const Choice with_ranks = best_.choice;
    vary_patch();
    if (best_.choice != with_ranks) vary_offload();
    return std::move(measured_);
  }

 private:
  bool is_open(std::string_view key) const { return find_name(first_.given, key) < 0; }

  /// Measures a choice that has not been tried, and returns whether it is the new best.
  bool try_choice(const Choice& choice) {
    if (std::ranges::count(tried_, choice) > 0) return false;
    tried_.push_back(choice);
    std::optional<Measurement> found = measure_(choice);
    if (!found) return false;
    // Among many trials on a busy machine, one is likely to win by luck; few do so twice.
    if (const auto again = beats_best(*found) ? measure_(choice) : std::nullopt) {
      found->seconds_per_step = std::max(found->seconds_per_step, again->seconds_per_step);
    }
    measured_.push_back(*found);
    if (!beats_best(*found)) return false;
    best_ = *found;
    return true;
  }

  bool beats_best(const Measurement& found) const {
    return least_gain * found.seconds_per_step <= best_.seconds_per_step;
  }

  template <class T>
  bool try_with(T Choice::* setting, const T& value) {
    Choice choice = best_.choice;
    choice.*setting = value;
    return try_choice(choice);
  }

  /// Multiplies a setting by `factor` while that helps; if it never does, divides it instead.
  void walk(int Choice::* setting, int factor, int most) {
    const int start = best_.choice.*setting;
    while (try_with(setting, std::min(best_.choice.*setting * factor, most))) {
    }
    if (best_.choice.*setting != start) return;
    while (try_with(setting, std::max(best_.choice.*setting / factor, 1))) {
    }
  }

  /// Returns how many patches of that size hold the cells of one of the case's own.
  double patches_in_first(int patch) const {
    return std::pow(1.0 * first_.measurement.choice.patch / patch, first_.dim);
  }

  void vary_offload() {
    if (best_.choice.batch == 0) return;
    const double patches =
        static_cast<double>(first_.patches) * patches_in_first(best_.choice.patch);
    const auto most = static_cast<int>(std::min(std::ceil(patches / best_.choice.ranks), 0x1p24));
    for (const int factor : {4, 2}) {
      if (is_open("batch")) walk(&Choice::batch, factor, most);
    }
    if (is_open("queues")) walk(&Choice::queues, 2, 8);
  }

  /// Tries the patch sizes nearest to twice and half the best. A batch keeps its number of cells.
  void vary_patch() {
    for (const double factor : {2.0, 0.5}) {
      for (bool pays = true; pays;) {
        Choice choice = best_.choice;
        choice.patch = std::ranges::min(first_.patch_sizes, {}, [&](int size) {
          const bool is_that_way =
              factor > 1 ? size > best_.choice.patch : size < best_.choice.patch;
          return is_that_way ? std::abs(std::log(size / (factor * best_.choice.patch))) : HUGE_VAL;
        });
        if ((choice.patch > best_.choice.patch) != (factor > 1) ||
            choice.patch == best_.choice.patch) {
          break;
        }
        if (choice.batch > 0 && is_open("batch")) {
          choice.batch = static_cast<int>(std::ceil(choice.batch * patches_in_first(choice.patch) /
                                                    patches_in_first(best_.choice.patch)));
        }
        pays = try_choice(choice);
      }
      if (best_.choice.patch != first_.measurement.choice.patch) return;
    }
  }

  const Report& first_;
  const Measure& measure_;
  Measurement best_;
  std::vector<Measurement> measured_;
  std::vector<Choice> tried_;
};

}  // namespace

std::vector<Measurement> search(const Report& first, int most_ranks, const Measure& measure) {
  return Search(first, measure).run(most_ranks);
}

}  // namespace hugoniot::tune
