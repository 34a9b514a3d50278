#include "case/read_spacetime.hpp"

#include <fmt/format.h>

#include <numeric>

#include "case/limits.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"
#include "relativity/variables.hpp"

namespace hugoniot {
namespace {

using relativity::Puncture;

bool is_built_in_einstein(const Entry& root) {
  const auto name = root.require("equation").find("name");
  return name && lower_case(name->as_text().value_or("")) == "einstein";
}

/// A user's own version of the equation serves too, if it keeps the variables.
bool has_einsteins_variables(const EquationSpec& equation) {
  return equation.is_second_order() &&
         join(names_of(equation.variables.unknowns), " ")
             .starts_with(
                 "lapse shift_x shift_y shift_z W g_xx g_yy g_zz g_xy g_yz g_xz K_hat At_xx "
                 "At_yy At_zz At_xy At_yz At_xz Theta") &&
         join(names_of(equation.diagnostics), " ")
             .starts_with("hamiltonian momentum_x momentum_y momentum_z psi4_re psi4_im");
}

Puncture read_puncture(const Entry& table, Scope& scope) {
  allow_keys(table, {"at", "mass", "momentum", "spin"});
  const auto vector = [&](const Entry& entry) {
    const auto [x, y, z] = scope.position(entry);
    return Vector3{x, y, z};
  };
  return {vector(table.require("at")), scope.positive_number(table.require("mass")),
          vector(table.get_or_list("momentum", {0, 0, 0})),
          vector(table.get_or_list("spin", {0, 0, 0}))};
}

/// Returns whether one puncture is the other's image in the plane at that place along the axis.
bool is_image(const Puncture& one, Puncture other, int axis, double plane) {
  other.at[axis] = 2 * plane - other.at[axis];
  other.momentum[axis] *= -1;
  other.spin = -1.0 * other.spin;
  other.spin[axis] *= -1;
  const double miss = std::abs(one.mass - other.mass) + norm(one.at - other.at) +
                      norm(one.momentum - other.momentum) + norm(one.spin - other.spin) / one.mass;
  return miss < 1e-9 * one.mass;
}

/// Sets the conformal factor, the curvature, and a lapse that has collapsed already.
void set_puncture_data(const relativity::PunctureData& data, const Vector3& x,
                       std::span<double> unknowns) {
  namespace unknown = relativity::unknown;
  const double w = std::pow(data.psi(x), -2);
  unknowns[unknown::lapse] = unknowns[unknown::w] = w;
  // At a puncture itself, the curvature's limit is 0.
  if (w == 0) return;
  const std::array<Vector3, 3> rows = data.curvature(x);
  for (int i = 0; i < 3; ++i) {
    for (int j = i; j < 3; ++j) {
      unknowns[unknown::trace_free_curvature + tensor_index(3, i, j)] = w * w * w * rows[i][j];
    }
  }
}

}  // namespace

SpacetimeReader::SpacetimeReader(Entry root, Scope& scope) : root_(std::move(root)), scope_(scope) {
  const auto list = root_.find("puncture");
  if (scope.dim() != 3 && (list || is_built_in_einstein(root_))) {
    root_.require("domain").reject("Einstein's equations need three dimensions");
  }
  if (list) entries_ = list->elements(limits::punctures);
  if (!list || entries_.empty()) return;
  for (const Entry& table : entries_) found_.punctures.push_back(read_puncture(table, scope));
  data_ =
      at_entry(*list, [&] { return std::make_shared<relativity::PunctureData>(found_.punctures); });
  for (std::size_t n = 0; n < entries_.size(); ++n) found_.masses.push_back(data_->mass_of(n));
  found_.adm_mass = data_->adm_mass();
  if (is_built_in_einstein(root_)) root_.require("equation").get_or("kappa_1", 0.02 / total_mass());
}

double SpacetimeReader::total_mass() const {
  return std::reduce(found_.masses.begin(), found_.masses.end());
}

double SpacetimeReader::least_bare_mass() const {
  return std::ranges::min(found_.punctures, {}, &Puncture::mass).mass;
}

void SpacetimeReader::give_defaults(const EquationSpec& equation) {
  is_einstein_ = has_einsteins_variables(equation);
  for (const char* key : {"puncture", "relativity"}) {
    const auto entry = root_.find(key);
    if (entry && !is_einstein_) entry->reject(R"(needs equation.name = "einstein")");
  }
  if (!is_einstein_) return;
  if (const auto initial = root_.find("initial"); initial && data_) {
    initial->reject("the punctures set the initial state; remove this section");
  }
  root_.get_or_table("boundary").get_or("all", "radiative");
  for (const char* name : {"lapse", "W", "g_xx", "g_yy", "g_zz"}) {
    root_.get_or_table("initial").get_or(name, 1);
  }
  for (const char* name : {"K_hat", "Theta"}) root_.require("initial").get_or(name, 0);
  if (find_name(names_of(equation.variables.fields), "eta") < 0) return;
  if (!data_) {
    root_.get_or_table("fields").get_or("eta", 0);
    return;
  }
  // A damping that falls off far away leaves the coarse levels their long steps (Schnetter 2010).
  double reach = 40 * total_mass();
  for (const Puncture& puncture : found_.punctures) reach = std::max(reach, 4 * norm(puncture.at));
  root_.get_or_table("fields").get_or(
      "eta", fmt::format("{:.5g} / (1 + (x^2 + y^2 + z^2) / {:.5g}^2)", 1 / total_mass(), reach));
}

std::optional<double> SpacetimeReader::finest_cell_size() const {
  return data_ ? std::optional(least_bare_mass() / 16) : std::nullopt;
}

void SpacetimeReader::check_resolution(const Domain& domain) const {
  const double finest = std::ldexp(domain.largest_spacing(), -domain.levels);
  if (finest <= 1.0001 * least_bare_mass() / 4) return;
  root_.require("refinement")
      .require("levels")
      .reject(fmt::format("the finest cells are {:.3g} wide, and cannot resolve a puncture of mass "
                          "{:.3g}; leave the key out, and it is {}",
                          finest, least_bare_mass(), domain.level_nearest(least_bare_mass() / 16)));
}

void SpacetimeReader::check_places(const Case& spec) const {
  for (std::size_t n = 0; const Puncture& puncture : found_.punctures) {
    const Entry& entry = entries_[n++];
    for (int side = 0; side < 6; ++side) {
      const BoundaryRule& rule = spec.boundaries[side][0];
      const double plane = spec.domain.plane_of(side);
      const auto mirrors = [&](const Puncture& other) {
        return is_image(puncture, other, side / 2, plane);
      };
      if (rule.kind == BoundaryRule::Kind::outflow) continue;
      if (rule.kind != BoundaryRule::Kind::wall) {
        fail<InputError>(R"({}: with punctures, a side is "radiative" or a "wall")", rule.origin);
      }
      if (std::ranges::any_of(found_.punctures, mirrors)) continue;
      if (puncture.at[side / 2] == plane) {
        entry.reject(
            fmt::format("the wall at {0} = {1} is a mirror, so a puncture in it can move only "
                        "within it, and spin only about {0}; extend the domain beyond that plane",
                        axis_names[side / 2], plane));
      }
      entry.reject(
          fmt::format("the wall at {} = {} is a mirror, but no puncture is this one's image; list "
                      "the image too, or extend the domain beyond that plane",
                      axis_names[side / 2], plane));
    }
    if (room_around(spec, puncture.at) < 4 * puncture.mass) {
      entry.require("at").reject("must lie within the domain, at least 4 masses from an open side");
    }
  }
}

void SpacetimeReader::read_interval(const Entry& table, const Case& spec) {
  const Time& time = spec.time;
  const double least = data_ ? std::ranges::min(found_.masses) : HUGE_VAL;
  const double scale = data_ ? least : 2 * spec.domain.largest_spacing();
  const Entry entry = table.get_or("every", std::exp2(std::floor(std::log2(1.3 * scale))));
  found_.every = scope_.positive_number(entry);
  if (found_.every > 2.001 * least) {
    entry.reject(
        fmt::format("the mesh follows the punctures at these times, so it is at most twice the "
                    "least mass, {:.4g}",
                    2 * least));
  }
  if (!time.steps && time.end.value_or(0) / found_.every > limits::output_times) {
    entry.reject(fmt::format("gives over {} measurements", limits::output_times));
  }
}

void SpacetimeReader::read_waves(const Entry& table, const Case& spec) {
  const double room = room_around(spec, {});
  const double mass = data_ ? total_mass() : 0;
  const double fitting = std::min(50 * mass, room / 2);
  std::vector<Entry::Scalar> usual;
  if (found_.punctures.size() > 1 && fitting >= 15 * mass) {
    usual.emplace_back(std::stod(fmt::format("{:.2g}", fitting)));
  }
  for (const Entry& entry : table.get_or_list("wave_radii", usual).elements(limits::wave_spheres)) {
    const double radius = scope_.positive_number(entry);
    if (radius >= room) {
      entry.reject(
          fmt::format("the sphere must fit the domain, which reaches {} from the origin", room));
    }
    if (std::ranges::count(found_.wave_radii, radius) > 0) entry.reject("is given twice");
    found_.wave_radii.push_back(radius);
  }
  const double cell_size =
      data_ ? mass : std::ldexp(spec.domain.largest_spacing(), -spec.domain.levels);
  found_.wave_cell_size = scope_.positive_number(table.get_or("wave_cell_size", cell_size));
  // A binary's slowest waves have twice its orbital frequency, which is somewhat below Kepler's.
  double lowest = 0.1 / (data_ ? mass : cell_size * 10);
  for (const Puncture& puncture : found_.punctures) {
    const double distance = norm(puncture.at - found_.punctures[0].at);
    lowest = std::min(lowest, 1.2 * std::sqrt(mass / std::pow(distance, 3)));
  }
  found_.lowest_frequency = scope_.positive_number(table.get_or("lowest_frequency", lowest));
}

void SpacetimeReader::complete(Case& result) {
  if (!is_einstein_) return;
  const Entry table = root_.get_or_table("relativity");
  read_interval(table, result);
  read_waves(table, result);
  found_.finds_horizons = table.get_or("horizons", true).truth() && data_;
  found_.finest_radius = scope_.number(table.get_or("finest_radius", 1.5));
  if (found_.finest_radius < 1) {
    table.require("finest_radius")
        .reject("counts masses, and must be 1 or more to hold the horizon");
  }
  result.spacetime = std::make_shared<const Spacetime>(found_);
  if (!data_) return;
  check_places(result);
  check_resolution(result.domain);
  // Flat space has been read as the state far away. It is not the initial state of this run.
  root_.erase("initial");
  result.computed_initial = [data = data_](const Position& x, std::span<double> unknowns) {
    set_puncture_data(*data, {x[0], x[1], x[2]}, unknowns);
  };
}

}  // namespace hugoniot
