#include "schemes/snapshot.hpp"

#include <algorithm>
#include <cmath>

#include "base/exact_sum.hpp"
#include "kernels/functions.hpp"

namespace hugoniot {
namespace {

/// Gathers one variable's tallies; the result does not depend on their order.
class Accumulator {
 public:
  void add(const Tally& tally) {
    total_.add(tally.total.value);
    total_.add(tally.total.error);
    error_sum_.add(tally.error_sum);
    error_squares_.add(tally.error_squares);
    min_ = functions::min_or_nan(min_, tally.min);
    max_ = functions::max_or_nan(max_, tally.max);
    error_max_ = functions::max_or_nan(error_max_, tally.error_max);
  }

  VariableStatistics result(const Domain& domain) const {
    const double cells = domain.cell_count();
    return {total_.value() * domain.cell_volume(),     min_,      max_, error_sum_.value() / cells,
            std::sqrt(error_squares_.value() / cells), error_max_};
  }

 private:
  ExactSum total_;
  ExactSum error_sum_;
  ExactSum error_squares_;
  double min_ = HUGE_VAL;
  double max_ = -HUGE_VAL;
  double error_max_ = 0;
};

}  // namespace

Samples Snapshot::sample(Index position) const {
  Samples result;
  sample(
      1, [position](Index) { return position; },
      [&](Index, const Samples& samples) { result = samples; });
  return result;
}

void Snapshot::sample(Index count, const std::function<Index(Index)>& position,
                      const std::function<void(Index, const Samples&)>& receive) const {
  const Index slots = workspace_.spec().equation.variables.slots();
  const Index piece =
      std::min<Index>(count, Workspace::staging_bytes / Index{sizeof(double)} / (slots + 1));
  const auto kernel = workspace_.problem().kernel<SampleArguments>("sample");
  const DeviceArray<Index> cells(workspace_.device(), piece);
  const DeviceArray<double> values(workspace_.device(), piece * slots);
  Queue& queue = workspace_.queue();
  for (Index first = 0; first < count; first += piece) {
    const Index size = std::min(piece, count - first);
    std::vector<Index> positions(size);
    for (Index i = 0; i < size; ++i) positions[i] = position(first + i);
    queue.copy(cells.data(), positions.data(), size * sizeof(Index));
    queue.launch(kernel, size, {workspace_.context(), pool_, cells.data(), size, values.data()});
    receive(first, {size, values.download(queue, 0, size * slots)});
  }
}

Statistics Snapshot::statistics(bool with_errors) const {
  const auto kernel = workspace_.problem().kernel<TallyArguments>("tally");
  std::vector<Accumulator> accumulators(workspace_.spec().equation.variables.slots());
  Statistics result;
  workspace_.for_patch_batches<Tally>(
      std::ssize(accumulators),
      [&](const Context& context, Index patches, Tally* tallies) {
        workspace_.queue().launch(kernel, patches, {context, pool_, time_, with_errors, tallies});
      },
      [&](const std::vector<Tally>& tallies) {
        for (std::size_t i = 0; i < tallies.size(); ++i) {
          accumulators[i % accumulators.size()].add(tallies[i]);
          result.checksum += tallies[i].checksum;
        }
      });
  for (const Accumulator& accumulator : accumulators) {
    result.variables.push_back(accumulator.result(workspace_.spec().domain));
  }
  return result;
}

}  // namespace hugoniot
