#include "run/spacetime/spacetime_watch.hpp"

#include <fmt/ranges.h>

#include <bit>

#include "case/sides.hpp"
#include "relativity/variables.hpp"

namespace hugoniot {
namespace {

using relativity::Complex;

/// A puncture's columns are its place and then its velocity.
constexpr int track_columns = 6;

Names track_names(std::size_t punctures) {
  Names names{"t"};
  for (std::size_t n = 1; n <= punctures; ++n) {
    for (const char* name : {"x", "y", "z", "velocity_x", "velocity_y", "velocity_z"}) {
      names.push_back(fmt::format("{}_{}", name, n));
    }
  }
  return names;
}

Names horizon_names() {
  return {"t",    "hole",   "x",      "y",     "z", "radius", "mass", "irreducible_mass",
          "spin", "spin_x", "spin_y", "spin_z"};
}

Names mode_names(Names leading) {
  for (const auto& [l, m] : relativity::wave_modes()) {
    for (const char* part : {"re", "im"}) leading.push_back(fmt::format("{}_{}_{}", part, l, m));
  }
  return leading;
}

void append(std::vector<double>& row, const Vector3& v) {
  row.insert(row.end(), {v[0], v[1], v[2]});
}
void append(std::vector<double>& row, Complex z) { row.insert(row.end(), {z.real(), z.imag()}); }

Vector3 vector_at(std::span<const double> row, std::size_t first) {
  return {row[first], row[first + 1], row[first + 2]};
}

}  // namespace

SpacetimeWatch::SpacetimeWatch(Solver& solver, const Checkpoint* source)
    : solver_(solver),
      spec_(solver.workspace.spec()),
      spacetime_(*spec_.spacetime),
      sampler_(solver.workspace),
      tracker_(spacetime_.masses,
               std::ldexp(spec_.domain.largest_spacing(), -spec_.domain.levels)) {
  std::vector<Names> columns{
      {"t", "hamiltonian", "momentum"}, track_names(spacetime_.punctures.size()), horizon_names()};
  columns.insert(columns.end(), spacetime_.wave_radii.size(), mode_names({"t"}));
  for (Names& names : columns) {
    tables_.emplace_back(spec_.output.tables[tables_.size()], std::move(names));
  }
  if (source != nullptr) restore(*source);
}

double SpacetimeWatch::due() const {
  return static_cast<double>(tables_[Spacetime::constraints].size()) * spacetime_.every;
}

/// A stop that is off only by rounding serves too, so that no tiny step follows it.
void SpacetimeWatch::limit(Goal& goal) const {
  if (due() < goal.stop_time - Clock::output_rounding * spacetime_.every) goal.stop_time = due();
}

void SpacetimeWatch::look_if_due() {
  const Snapshot state = solver_.loop.snapshot();
  if (state.time() < due() - Clock::output_rounding * spacetime_.every) return;
  const Profile::Span span = solver_.profile.on_host("spacetime");
  if (!spacetime_.punctures.empty()) move_punctures(state);
  if (spacetime_.finds_horizons) find_horizons(state);
  measure_waves(state);
  measure_constraints(state);
  move_balls(state.time());
}

std::vector<Vector3> SpacetimeWatch::places() const {
  const TimeTable& tracks = tables_[Spacetime::tracks];
  std::vector<Vector3> all;
  all.reserve(spacetime_.punctures.size());
  for (const relativity::Puncture& puncture : spacetime_.punctures) {
    all.push_back(tracks.size() > 0 ? vector_at(tracks.last(), 1 + track_columns * all.size())
                                    : puncture.at);
  }
  return all;
}

/// A puncture moves against the shift.
std::vector<Vector3> SpacetimeWatch::velocities_at(const Snapshot& state,
                                                   const std::vector<Vector3>& places) {
  const std::vector<Jet> jets = sampler_.jets_at(state, places);
  if (jets.empty()) {
    fail<NumericalError>("at t = {:.8g}, a puncture has left the domain", state.time());
  }
  std::vector<Vector3> velocities(places.size());
  for (std::size_t n = 0; n < 3 * places.size(); ++n) {
    const std::size_t first = n / 3 * spec_.equation.variables.state_size();
    velocities[n / 3][static_cast<int>(n % 3)] =
        -jets[first + relativity::unknown::shift + n % 3].value;
  }
  return velocities;
}

/// Takes a step of the trapezoidal rule. The shift draws nearby points to the puncture, so errors
/// do not add up.
void SpacetimeWatch::move_punctures(const Snapshot& state) {
  TimeTable& tracks = tables_[Spacetime::tracks];
  const std::vector<Vector3> before = places();
  std::vector<Vector3> now = before;
  std::vector<Vector3> velocities = velocities_at(state, now);
  for (int round = 0; tracks.size() > 0 && round < 4; ++round) {
    for (std::size_t n = 0; n < now.size(); ++n) {
      const Vector3 earlier = vector_at(tracks.last(), 4 + track_columns * n);
      now[n] =
          before[n] + spacetime_.every / 2 * (earlier + (round == 0 ? earlier : velocities[n]));
    }
    velocities = velocities_at(state, now);
  }
  std::vector<double> row{state.time()};
  for (std::size_t n = 0; n < now.size(); ++n) {
    if (room_around(spec_, now[n]) < 3 * spacetime_.punctures[n].mass) {
      fail<NumericalError>(
          "at t = {:.8g}, puncture[{}] is within 3 masses of a radiative side, which would spoil "
          "it; take a larger domain",
          state.time(), n);
    }
    append(row, now[n]);
    append(row, velocities[n]);
  }
  tracks.add(row);
}

void SpacetimeWatch::move_balls(double time) {
  if (!solver_.adaptive || spacetime_.punctures.empty()) return;
  solver_.adaptive->move_balls(spacetime_.balls_around(places(), spec_.domain), time);
}

void SpacetimeWatch::find_horizons(const Snapshot& state) {
  const auto sample = [&](const std::vector<Vector3>& points) {
    return sampler_.jets_at(state, points);
  };
  for (const auto& [number, horizon] : tracker_.find(places(), sample)) {
    const Vector3 spin = 1 / std::pow(horizon.mass(), 2) * horizon.angular_momentum;
    std::vector<double> row{state.time(), static_cast<double>(number)};
    append(row, horizon.centroid);
    row.insert(row.end(),
               {horizon.surface.shape[0], horizon.mass(), horizon.irreducible_mass, norm(spin)});
    append(row, spin);
    tables_[Spacetime::horizons].add(row);
  }
}

void SpacetimeWatch::measure_waves(const Snapshot& state) {
  for (std::size_t table = Spacetime::first_sphere; const double radius : spacetime_.wave_radii) {
    std::vector<Vector3> points;
    for (const relativity::SphereNode& node : relativity::sphere_nodes()) {
      points.push_back(radius * node.frame[0]);
    }
    const std::vector<double> found = sampler_.diagnostics_at(state, points);
    std::vector<Complex> values;
    for (std::size_t n = relativity::diagnostic::psi4; n < found.size();
         n += spec_.equation.diagnostics.size()) {
      values.emplace_back(found[n], found[n + 1]);
    }
    std::vector<double> row{state.time()};
    for (const Complex amplitude : relativity::amplitudes_of(values)) {
      append(row, radius * amplitude);
    }
    tables_[table++].add(row);
  }
}

void SpacetimeWatch::measure_constraints(const Snapshot& state) {
  // W is 1/4 on the horizon of a puncture at rest. The larger errors within it do not get out.
  const std::vector<double> squares =
      sampler_.integrate_squares(state, relativity::unknown::w, 0.25);
  const unsigned walls = side_kinds(spec_).walls;
  const double images = std::ldexp(1, std::popcount((walls | walls >> 1U) & 0b10101U));
  const Vector3 momentum = vector_at(squares, relativity::diagnostic::momentum);
  tables_[Spacetime::constraints].add(
      {state.time(), std::sqrt(images * squares[relativity::diagnostic::hamiltonian]),
       std::sqrt(images * (momentum[0] + momentum[1] + momentum[2]))});
}

relativity::Strain SpacetimeWatch::strain_on(std::size_t sphere) const {
  const TimeTable& table = tables_[Spacetime::first_sphere + sphere];
  std::vector<std::vector<Complex>> psi4(relativity::wave_modes().size());
  for (Index n = 0; n < table.size(); ++n) {
    for (std::size_t mode = 0; mode < psi4.size(); ++mode) {
      psi4[mode].emplace_back(table.row(n)[1 + 2 * mode], table.row(n)[2 + 2 * mode]);
    }
  }
  return relativity::strain_of(psi4, spacetime_.every, spacetime_.lowest_frequency);
}

void SpacetimeWatch::write_tables(const RunFolder& folder) {
  for (TimeTable& table : tables_) table.write(folder);
}

void SpacetimeWatch::write_strain(const RunFolder& folder) const {
  for (std::size_t sphere = 0; sphere < spacetime_.wave_radii.size(); ++sphere) {
    const auto [modes, energy] = strain_on(sphere);
    TimeTable table(spec_.output.tables[tables_.size() + sphere], mode_names({"t", "energy"}));
    for (Index n = 0; n < std::ssize(energy); ++n) {
      std::vector<double> row{tables_[Spacetime::constraints].row(n)[0], energy[n]};
      for (const std::vector<Complex>& mode : modes) append(row, mode[n]);
      table.add(row);
    }
    table.write(folder);
  }
}

SpacetimeReport SpacetimeWatch::report() const {
  SpacetimeReport report;
  const TimeTable& horizons = tables_[Spacetime::horizons];
  const Names names = horizon_names();
  for (Index n = 0; n < horizons.size(); ++n) {
    if (horizons.row(n)[0] < horizons.last()[0]) continue;
    auto& values = report.horizons.emplace_back();
    for (std::size_t k = 0; k < names.size(); ++k) values[names[k]] = horizons.row(n)[k];
  }
  for (std::size_t sphere = 0; due() > 0 && sphere < spacetime_.wave_radii.size(); ++sphere) {
    report.radiated_energy.push_back(strain_on(sphere).energy.back());
  }
  return report;
}

Settings SpacetimeWatch::layout() const {
  Names punctures;
  punctures.reserve(spacetime_.punctures.size());
  for (const auto& [at, mass, momentum, spin] : spacetime_.punctures) {
    punctures.push_back(fmt::format("{{at = {}, mass = {}, momentum = {}, spin = {}}}", at.values,
                                    mass, momentum.values, spin.values));
  }
  return {{"relativity.every", fmt::format("{}", spacetime_.every)},
          {"relativity.wave_radii", fmt::format("{}", spacetime_.wave_radii)},
          {"puncture", fmt::format("[{}]", fmt::join(punctures, ", "))}};
}

TimeTable SpacetimeWatch::stored_holes() const {
  TimeTable table("holes", Names(2 + relativity::Surface::harmonics));
  for (const auto& [number, punctures, shape] : tracker_.holes) {
    std::vector<double> row{static_cast<double>(number), static_cast<double>(punctures.to_ulong())};
    row.insert(row.end(), shape.begin(), shape.end());
    table.add(row);
  }
  return table;
}

void SpacetimeWatch::add_to(CheckpointBody& body) const {
  for (const TimeTable& table : tables_) body.parts.push_back(table.part());
  body.parts.push_back(stored_holes().part());
  body.layout = [this] { return layout(); };
}

void SpacetimeWatch::restore(const Checkpoint& source) {
  for (const auto& [what, now] : layout()) source.require_same(what, now);
  for (TimeTable& table : tables_) table.restore(source);
  TimeTable holes = stored_holes();
  holes.restore(source);
  tracker_.holes.resize(holes.size());
  for (Index n = 0; auto& [number, punctures, shape] : tracker_.holes) {
    const std::span<const double> row = holes.row(n++);
    number = static_cast<int>(row[0]);
    punctures = static_cast<unsigned>(row[1]);
    std::ranges::copy(row.subspan(2), shape.begin());
  }
  if (due() > 0) move_balls(tables_[Spacetime::constraints].last()[0]);
}

}  // namespace hugoniot
