// Reads `[solid]`.
#include <numbers>

#include "case/schema.hpp"
#include "case/sections.hpp"

namespace hugoniot {
namespace {

void check_equation_suits_solid(const Entry& table, const EquationSpec& equation) {
  if (equation.water) table.reject("shallow water takes a wall as a high bed, or as a [[levee]]");
  for (const char* part : {"meet_at_face", "to_reconstructed", "holds_nothing"}) {
    if (equation.has(part)) {
      table.reject(fmt::format("cannot keep the balance of an equation with {}()", part));
    }
  }
  if (equation.acceleration != Position{} || equation.potential) {
    table.reject(
        "cannot balance gravity at its surface; give the weight and its work as a [source]");
  }
  const auto has_kind = [&](Variable::Kind kind) {
    return std::ranges::count(equation.variables.unknowns, kind, &Component::kind) > 0;
  };
  if (has_kind(Variable::Kind::symmetric_tensor)) {
    table.reject("cannot turn a tensor; for elastic waves, use a mesh of tetrahedra");
  }
  if (!has_kind(Variable::Kind::vector) && !has_kind(Variable::Kind::vector3)) {
    table.reject(
        "reflects the equation's vectors, and this one has none; name a vector's components v_x, "
        "v_y, ...");
  }
}

void check_case_suits_solid(const Entry& table, const Case& spec) {
  if (!spec.scheme.fits_solids) table.reject(R"(needs method = "fv")");
  if (spec.domain.dim < 2) table.reject("needs a 2D or 3D domain");
  if (!spec.domain.chart.is_uniform()) table.reject("needs Cartesian coordinates with equal cells");
  if (spec.compute.residency == Compute::Residency::stream) {
    table.reject(R"(cannot be streamed; use residency = "offload")");
  }
  check_equation_suits_solid(table, spec.equation);
}

/// Scales the surface, turns it about z, and shifts it. A prism runs through the whole domain, and
/// a 2D domain cuts any other surface in its middle.
void place_surface(const Entry& table, Scope& scope, const Domain& domain, ClosedSurface& surface) {
  const double scale = scope.positive_number(table.get_or("scale", 1));
  const double angle = scope.number(table.get_or("angle", 0)) * std::numbers::pi / 180;
  const auto given = table.find("shift");
  const Position shift = given ? scope.position(*given) : Position{};
  const auto [bottom, top] = surface.extent(2);
  const double middle = domain.dim == 2 ? (bottom + top) / 2 : 0;
  const double height =
      domain.dim == 2 ? domain.upper[0] - domain.lower[0] : domain.upper[2] - domain.lower[2];
  for (Triangle& triangle : surface.triangles) {
    for (Position& corner : triangle) {
      const auto [x, y, z] = corner;
      corner = {
          scale * (std::cos(angle) * x - std::sin(angle) * y) + shift[0],
          scale * (std::sin(angle) * x + std::cos(angle) * y) + shift[1],
          surface.is_prism ? domain.lower[2] + 2 * z * height : scale * (z - middle) + shift[2]};
    }
  }
}

}  // namespace

void read_solid(const Entry& table, Scope& scope, const std::filesystem::path& folder,
                Case& result) {
  check_case_suits_solid(table, result);
  Solid& solid = result.solid.emplace();
  const auto distance = table.find("distance");
  if (distance.has_value() == table.find("file").has_value()) {
    table.reject("needs either a 'distance' or a 'file'");
  }
  if (distance) {
    for (const char* key : {"scale", "angle", "shift", "fluid"}) {
      if (const auto entry = table.find(key)) {
        entry->reject("is for a 'file'; write it into the distance");
      }
    }
    solid.distance = scope.expression(*distance);
    if (solid.distance->uses.time) {
      distance->reject("cannot depend on t, since a solid does not move");
    }
    solid.origin = distance->origin();
  } else {
    const std::filesystem::path file = read_path(table, "file", folder);
    ClosedSurface surface = at_entry(table.require("file"), [&] { return read_surface(file); });
    place_surface(table, scope, result.domain, surface);
    solid.surface = std::make_shared<const ClosedSurface>(std::move(surface));
    solid.holds_fluid = choose(table.get_or("fluid", "outside"), {"outside", "inside"}) == 1;
    solid.origin = table.require("file").origin();
  }
  // A viscous fluid sticks to a body.
  const bool sticks =
      std::ranges::count(result.equation.boundary_kinds, "no_slip", &OwnBoundary::name) > 0;
  solid.rules = read_wall_rules(table.get_or("boundary", sticks ? "no_slip" : "wall"), scope,
                                result.equation);
  if (const auto pivot = table.find("pivot")) {
    std::ranges::copy(scope.position(*pivot), solid.pivot.values);
  }
  result.equation.traits.has_solid = true;
}

}  // namespace hugoniot
