#include "methods/ader_tet/sources.hpp"

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "kernels/numerics/gauss.hpp"
#include "subgrid/source_medium.hpp"

namespace hugoniot::seismic {
namespace {

/// Returns the largest relative difference between two sets of fields.
double contrast(std::span<const double> one, std::span<const double> other) {
  double largest = 0;
  for (std::size_t k = 0; k < field_count; ++k) {
    const double size = std::max(one[k], other[k]);
    if (size > 0) largest = std::max(largest, std::abs(one[k] - other[k]) / size);
  }
  return largest;
}

/// Keeps the elements that share a source. At a jump, the source's medium is the one that
/// `[fields]` gives at its position. Between two volumes it is the first element's, and for a shear
/// the solid.
void choose_sharers(const Case& spec, const PointSource& source, std::vector<Touch>& touches) {
  if (shears(spec, source)) {
    std::erase_if(touches, [](const Touch& touch) { return touch.material.s_speed == 0; });
    if (touches.empty()) refuse_shear_in_fluid(source);
  }
  Evaluator fields(spec, spec.tetrahedra->media[touches[0].medium].fields);
  const std::span<const double> own = fields.at({source.at[0], source.at[1], source.at[2]});
  const auto distance = [&](const Touch& touch) { return contrast(own, touch.material.fields()); };
  // In a graded medium, no element has exactly the fields at the source's position.
  const double farthest = 2 * distance(std::ranges::min(touches, {}, distance)) + 0.05;
  std::erase_if(touches, [&](const Touch& touch) { return distance(touch) > farthest; });
}

std::vector<std::vector<Touch>> touches_of_sources(const Model& model) {
  std::vector<Vector3> points;
  points.reserve(model.spec.point_sources.size());
  for (const PointSource& source : model.spec.point_sources) {
    points.push_back({source.at[0], source.at[1], source.at[2]});
  }
  return find_touches(model, points, [](std::size_t /*point*/) { return "the point source"; });
}

}  // namespace

Sources::Sources(const Workspace& workspace) : workspace_(workspace) {
  const Model& model = workspace.model;
  std::vector<std::vector<Deposit>> rounds;
  std::map<int, std::size_t> taken;
  std::vector<std::vector<Touch>> touches = touches_of_sources(model);
  for (int number = 0; const PointSource& source : model.spec.point_sources) {
    rates_.emplace_back(model.spec, std::vector{source.rate});
    forcings_.emplace_back(model.spec, source.rate);
    choose_sharers(model.spec, source, touches[number]);
    const double share = 1.0 / static_cast<double>(touches[number].size());
    for (const Touch& touch : touches[number]) {
      if (touch.spot.element < 0) continue;
      const std::size_t round = taken[touch.spot.element]++;
      rounds.resize(std::max(rounds.size(), round + 1));
      rounds[round].push_back(deposit_in(touch.spot, number, share));
    }
    ++number;
  }
  for (std::vector<Deposit>& round : rounds) add_round(std::move(round));
}

Sources::Deposit Sources::deposit_in(const Spot& spot, int source, double share) const {
  const Model& model = workspace_.model;
  Deposit deposit{
      model.clusters.of[spot.element], source, workspace_.tables.places[spot.element], {}};
  const double density = share / model.mesh.geometry(spot.element).volume();
  for (const double amplitude : model.spec.point_sources[source].amplitudes) {
    for (const double value : model.basis.values(spot.reference)) {
      deposit.shape.push_back(density * amplitude * value);
    }
  }
  return deposit;
}

void Sources::add_round(std::vector<Deposit> deposits) {
  const ClusterEnds ends(deposits, &Deposit::cluster);
  std::vector<double> shapes;
  for (Deposit& deposit : deposits) {
    std::ranges::copy(std::exchange(deposit.shape, {}), std::back_inserter(shapes));
  }
  rounds_.push_back(
      {deposits, ends, workspace_.array(column_of(deposits, &Deposit::place)),
       workspace_.reals(shapes),
       workspace_.reals(std::ssize(deposits) * 2 * workspace_.model.clusters.ticks())});
}

std::array<double, 2> Sources::amounts_in(int source, const Range& step, double tick) {
  static constexpr GaussRule rule(3);
  std::array<double, 2> amounts{};
  // Integrates the rate tick by tick, or in shorter parts where it varies faster.
  for (Range part = Range::of(step.lower); part.upper < step.upper;) {
    const double next = part.upper + 1.5 * tick < step.upper ? part.upper + tick : step.upper;
    part = {part.upper, forcings_[source].end_of_step(part.upper, next)};
    for (int node = 0; node < rule.size; ++node) {
      const double time = part.at(0.5 + rule.node[node]);
      const double rate = rates_[source].at({}, time)[0];
      if (!std::isfinite(rate)) {
        fail<NumericalError>("the rate of point source {} is {} at t = {:.8g}", source + 1, rate,
                             time);
      }
      const double later = (time - step.lower) / step.width();
      amounts[0] += part.width() * rule.weight[node] * (1 - later) * rate;
      amounts[1] += part.width() * rule.weight[node] * later * rate;
    }
  }
  return amounts;
}

std::vector<double> Sources::amounts_of(const Round& round, const StepTimes& times) {
  const int ticks = workspace_.model.clusters.ticks();
  const std::size_t count = round.deposits.size();
  std::vector<double> table(count * 2 * ticks);
  for (std::size_t n = 0; n < count; ++n) {
    const int span = 1 << round.deposits[n].cluster;
    for (int tick = 0; tick < ticks; tick += span) {
      const Range step{times.start + tick * times.tick, times.start + (tick + span) * times.tick};
      const auto [before, after] = amounts_in(round.deposits[n].source, step, times.tick);
      table[count * 2 * tick + n] = before;
      table[count * (2 * (tick + span) - 1) + n] = after;
    }
  }
  return table;
}

void Sources::before_step(const StepTimes& times) {
  if (rates_.empty()) return;
  mpi::together([&] {
    for (const Round& round : rounds_) round.amounts.upload(0, amounts_of(round, times));
  });
}

void Sources::add(int moment, int last) const {
  for (const Round& round : rounds_) {
    workspace_.deposit(round.ends.up_to(last), round.places.data(), round.shapes,
                       round.amounts.operand(moment * std::ssize(round.deposits)));
  }
}

}  // namespace hugoniot::seismic
