#include <xxhash.h>

#include <numeric>

#include "base/exact_sum.hpp"
#include "base/mpi.hpp"
#include "case/evaluator.hpp"
#include "kernels/core/functions.hpp"
#include "methods/ader_tet/state.hpp"

namespace hugoniot::seismic {
namespace {

constexpr int variables = quantities + field_count;

Bits hash_of(std::span<const double> row, Bits number) {
  return XXH3_64bits_withSeed(row.data(), row.size_bytes(), number);
}

std::vector<Expression> exact_values(const Case& spec, bool with_errors) {
  std::vector<Expression> values;
  for (std::size_t n = 0; with_errors && n < spec.exact.size(); ++n) {
    values.push_back(spec.exact[n].value);
  }
  return values;
}

/// The tallies of all variables in one element.
using Tallies = std::array<Tally, variables>;

class Inspector {
 public:
  Inspector(const Model& model, double time, bool with_errors)
      : model_(model),
        time_(time),
        exact_(model.spec, exact_values(model.spec, with_errors), true) {
    for (const Vector3& corner :
         {Vector3{}, Vector3{1, 0, 0}, Vector3{0, 1, 0}, Vector3{0, 0, 1}}) {
      at_corners_.push_back(model.basis.values(corner));
    }
    if (with_errors) rule_ = tetrahedra::tetrahedron_rule(model.basis.order() + 1);
    for (const auto& [at, weight] : rule_) at_points_.push_back(model.basis.values(at));
  }

  Tallies inspect(int element, std::span<const double> state) {
    const double volume = model_.mesh.geometry(element).volume();
    const auto fields = model_.media[element].fields();
    Tallies tallies{};
    for (int k = 0; k < quantities; ++k) {
      std::array<double, 4> values{};
      std::ranges::transform(at_corners_, values.begin(),
                             [&](const auto& basis) { return value_of(state, k, basis); });
      tallies[k] = tally_of(volume * value_of(state, k, {1}), values);
    }
    for (int k = quantities; const double field : fields) {
      tallies[k++] = tally_of(volume * field, {&field, 1});
    }
    tallies[0].checksum = hash_of(state, model_.mesh[element].index);
    add_errors(element, state, fields, tallies);
    return tallies;
  }

 private:
  static Tally tally_of(double total, std::span<const double> values) {
    Tally tally{};
    tally.total.value = total;
    tally.min = std::ranges::min(values);
    tally.max = std::ranges::max(values);
    return tally;
  }

  static double value_of(std::span<const double> state, int k, const std::vector<double>& basis) {
    return std::inner_product(basis.begin(), basis.end(),
                              state.begin() + k * std::ssize(state) / quantities, 0.0);
  }

  void add_errors(int element, std::span<const double> state, std::span<const double> fields,
                  Tallies& tallies) {
    const tetrahedra::Geometry geometry = model_.mesh.geometry(element);
    for (std::size_t n = 0; n < rule_.size(); ++n) {
      auto solution = model_.spec.exact.begin();
      for (const double wanted : exact_.at(geometry.point_at(rule_[n].at), time_, fields)) {
        const int k = solution++->variable.column;
        const double error = std::abs(value_of(state, k, at_points_[n]) - wanted);
        tallies[k].error_sum += geometry.volume() * rule_[n].weight * error;
        tallies[k].error_squares += geometry.volume() * rule_[n].weight * error * error;
        tallies[k].error_max = functions::max_or_nan(tallies[k].error_max, error);
      }
    }
  }

  const Model& model_;
  double time_;
  Evaluator exact_;
  std::vector<tetrahedra::WeightedPoint> rule_;
  std::vector<std::vector<double>> at_corners_;
  std::vector<std::vector<double>> at_points_;
};

Bits checksum_of(const Model& model, const Faults& faults) {
  const SharedRows rows = fault_rows(model, faults, Faults::motion);
  Bits sum = 0;
  for (Index place = 0; const Index row : rows.own) {
    sum += hash_of(rows.read({place++}), model.mesh.total() + row);
  }
  return mpi::reduced(sum, MPI_SUM);
}

std::vector<Tally> tallies_of(const Workspace& workspace, const Inspector& inspector, Index first,
                              Index count) {
  const Index size = workspace.state_size();
  const std::vector<double> states = workspace.state.download(first * size, count * size);
  const auto append = [&, own = inspector](Index n, std::vector<Tally>& tallies) mutable {
    const std::span state = std::span(states).subspan(n * size, size);
    std::ranges::copy(own.inspect(workspace.tables.elements[first + n], state),
                      std::back_inserter(tallies));
  };
  return workspace.make_rows<Tally>(0, count, append);
}

}  // namespace

Statistics find_statistics(const Workspace& workspace, const Faults* faults, double time,
                           bool with_errors) {
  const Model& model = workspace.model;
  const auto piece = divide_up<Index>(1 << 20, workspace.state_size());
  const Inspector inspector(model, time, with_errors);
  TallySums sums(variables);
  for (Index first = 0; first < workspace.elements(); first += piece) {
    sums.add(
        tallies_of(workspace, inspector, first, std::min(piece, workspace.elements() - first)));
  }
  ExactSum volume;
  for (const int element : model.mesh.own()) volume.add(model.mesh.geometry(element).volume());
  Statistics all = sums.of_all_ranks(1, volume.of_all_ranks());
  if (faults != nullptr) all.checksum += checksum_of(model, *faults);
  return all;
}

}  // namespace hugoniot::seismic
