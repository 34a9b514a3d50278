#include "methods/fd/fd_stepper.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <bit>
#include "base/error.hpp"
#include "base/mpi.hpp"
#include "case/sides.hpp"

namespace hugoniot {
namespace {

std::vector<Point<3>> places_of(const std::vector<PointSource>& sources) {
  std::vector<Point<3>> places;
  places.reserve(sources.size());
  for (const PointSource& source : sources) {
    places.push_back({source.at[0], source.at[1], source.at[2]});
  }
  return places;
}

/// The range and the roughness of one unknown, over all ranks.
struct Extremes {
  double highest;
  double lowest;
  double roughest;
  double quietest;

  explicit Extremes(const lines::Roughness& own) {
    std::array all{own.highest, own.minus_lowest, own.roughest, own.minus_quietest};
    mpi::reduce(all, MPI_MAX);
    highest = lines::Roughness::value_of(all[0]);
    lowest = -lines::Roughness::value_of(all[1]);
    roughest = lines::Roughness::value_of(all[2]);
    quietest = -lines::Roughness::value_of(all[3]);
  }

  double size() const { return std::max(highest, -lowest); }
};

/// Returns the thresholds for a front. A sharp jump has a fifth difference of 6 times its height,
/// and a wave 8 cells long one of 0.13 times its range. Noise is rough everywhere, or relatively
/// small. A rough medium turns part of a smooth wave into a sawtooth, so the thresholds are higher
/// there.
lines::FrontThreshold threshold_of(const Extremes& found, double size, bool medium_is_rough) {
  const double range = (medium_is_rough ? 5 : 1) * (found.highest - found.lowest);
  return {std::max(0.15 * range, 100 * found.quietest), std::max(0.05 * range, 0.02 * size)};
}

/// Returns whether an unknown is measured by its own size. The others may be zero but for errors,
/// so they are measured by the largest unknown so far.
bool has_own_size(const Component& unknown) {
  using enum Variable::Kind;
  return unknown.kind == positive || unknown.kind == non_negative || unknown.kind == tracers;
}

}  // namespace

std::vector<int> sides_with_own_dissipation(const Case& spec) {
  const bool is_viscous = spec.equation.has("gradient_flux");
  const auto changes_it = [&](const BoundaryRule& rule) {
    if (rule.kind != BoundaryRule::Kind::own) return false;
    return is_viscous ? is_wall(spec, rule) : spec.equation.has("invert_product");
  };
  std::vector<int> sides;
  for (int side = 0; side < 2 * spec.domain.dim; ++side) {
    if (std::ranges::any_of(spec.boundaries[side], changes_it)) sides.push_back(side);
  }
  return sides;
}

FdStepper::FdStepper(const Workspace& workspace, int time_order, double dissipation)
    : SubcyclingStepper(workspace, time_order, false),
      spec_(workspace.spec()),
      dissipation_(dissipation),
      adjusted_sides_(sides_with_own_dissipation(spec_)),
      roughness_(workspace.device(), spec_.equation.variables.unknowns.size()),
      thresholds_(workspace.device()),
      point_sources_(workspace.device(), workspace.queue(), places_of(spec_.point_sources)),
      front_(workspace.device(), 1) {}

LineArguments FdStepper::arguments(const Part& part, const LineSweep& sweep,
                                   std::span<const Patch> rows) const {
  LineArguments all = LineStepper::arguments(part, sweep, rows);
  all.dissipation = dissipation_;
  return all;
}

void FdStepper::apply(const Part& part, const LineSweep& sweep, std::span<const Patch> rows) const {
  LineStepper::apply(part, sweep, rows);
  // Each side has its own launch, since two sides share the cells at a corner.
  for (const int side : adjusted_sides_) {
    part.queue().launch(kernels(part).adjust_dissipation,
                        std::ssize(rows) * part.domain().face_cells(),
                        {arguments(part, sweep, rows), part.kernel_queue.added.cuts_of(side), side,
                         Contents::state});
  }
}

std::string FdStepper::what_has_failed() const {
  if (spec_.equation.has("is_linear")) return LineStepper::what_has_failed();
  return "Shocks need method = \"fv\"; finite differences did not get through";
}

std::string FdStepper::more_robust_methods() const {
  return spec_.equation.has("invert_product") ? R"("aderdg" or "fv")" : R"("fv")";
}

std::string FdStepper::objection_to_mesh(const Clock& clock) {
  const std::string of_medium = LineStepper::objection_to_mesh(clock);
  return of_medium.empty() && clock.steps == 0 ? fault_of_boundaries(clock) : of_medium;
}

const analysis::Inflow& FdStepper::inflow(const Clock& clock) {
  const double crossing = clock.rate > 0 ? 1 / clock.rate : clock.longest_step();
  if (!inflow_) inflow_ = analysis::survey_inflow(spec_, duration(clock), crossing);
  return *inflow_;
}

/// Returns whether the domain holds only the foot of a signal from its sides. That may start with a
/// jump, such as a Gaussian's at t = 0, which is nothing beside the signal to come.
bool FdStepper::awaits_signal(const Clock& clock) {
  const auto is_zero = [](const Expression& value) {
    return !value->uses.anything() && value->value == 0;
  };
  if (!boundary_varies(spec_) || !std::ranges::all_of(spec_.initial.values, is_zero) ||
      !spec_.additions.empty() || !spec_.point_sources.empty() || spec_.equation.has("source")) {
    return false;
  }
  return clock.time < inflow(clock).onset;
}

/// Returns a message if a boundary would send in a jump. Such a jump oscillates, but spreads over
/// several cells before a check could see it.
std::string FdStepper::fault_of_boundaries(const Clock& clock) {
  const std::string& jump = inflow(clock).jump;
  if (jump.empty()) return "";
  return fmt::format(
      "finite differences would ring at {}. Take method = \"fv\" or \"rkdg\", or let the values "
      "change over ten steps or more",
      jump);
}

Index FdStepper::next_check(Index steps) const {
  // Check often at first, since a linear front soon spreads into waves that look resolved.
  constexpr Index between_checks = 16;
  if (steps < between_checks) return static_cast<Index>(std::bit_ceil<Bits>(steps + 1));
  return (steps / between_checks + 1) * between_checks;
}

void FdStepper::launch(const std::string& kernel, Pool state) const {
  workspace_.executor().visit({.reads_around = {state}}, [&](const Part& part) {
    part.queue().launch(workspace_.kernel<lines::FrontArguments>(kernel),
                        part.cell_count() / lines::stretch_of(spec_.domain.patch),
                        {part.context, part.state(state), roughness_.data(), thresholds_.data(),
                         point_sources_.data(), point_sources_.size(), front_.data()});
  });
}

/// Returns each unknown's threshold, or nothing if no unknown is rough enough to have a front.
std::vector<lines::FrontThreshold> FdStepper::find_thresholds(Pool state) {
  const std::vector<Component>& unknowns = spec_.equation.variables.unknowns;
  workspace_.queue().clear(roughness_.data(), unknowns.size() * sizeof(lines::Roughness));
  launch("measure_roughness", state);
  std::vector<Extremes> all;
  for (const lines::Roughness& own : roughness_.download(workspace_.queue(), 0, unknowns.size())) {
    greatest_size = std::max(greatest_size, all.emplace_back(own).size());
  }
  std::vector<lines::FrontThreshold> thresholds;
  bool is_rough = false;
  for (std::size_t k = 0; k < all.size(); ++k) {
    const double size = has_own_size(unknowns[k]) ? all[k].size() : greatest_size;
    lines::FrontThreshold& least = thresholds.emplace_back(
        threshold_of(all[k], spec_.equation.traits.ranges.front_scale * size, medium_is_rough()));
    // A sawtooth comes from a side that gives more values than there are waves that enter.
    least.counts_sawtooth = !spec_.equation.has("is_linear") && is_fed_from_outside(spec_);
    is_rough |= all[k].roughest > least.roughness;
  }
  return is_rough ? thresholds : std::vector<lines::FrontThreshold>{};
}

void FdStepper::check(const Clock& clock) {
  if (clock.steps == 0) return;
  const Pool state = state_after(clock.steps);
  const bool is_last = clock.out_of_steps() || clock.time >= spec_.time.end.value_or(Clock::never);
  // A cycle of local steps may hold very many fine steps.
  const bool ends_cycle = clock.steps_locally && clock.steps >= clock.global_until;
  if (!is_last && !ends_cycle && next_check(clock.steps - 1) != clock.steps) return;
  if (awaits_signal(clock)) return;
  const std::vector<lines::FrontThreshold> thresholds = find_thresholds(state);
  if (thresholds.empty()) return;
  Queue& queue = workspace_.queue();
  thresholds_.assign(queue, thresholds);
  queue.copy(front_.data(), &nowhere, sizeof nowhere);
  launch("find_front", state);
  const std::string place =
      in_words(front_.download(queue, 0, 1)[0], spec_.equation.variables.unknowns, clock.steps);
  if (place.empty()) return;
  fail<NumericalError>(
      "at t = {:.8g}, finite differences ring at a jump of {}. Take method = \"fv\", or \"rkdg\" "
      "with its limiter; or more cells, if the solution is smooth",
      clock.time, place);
}

}  // namespace hugoniot
