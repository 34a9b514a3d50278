// Reads the sections that differ between a case on tetrahedra and one on patches.
#include <fmt/format.h>

#include "base/mpi.hpp"
#include "case/limits.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"
#include "data/gmsh.hpp"

namespace hugoniot {
namespace {

void refuse_keys(const Entry& table, const Names& keys, const std::string& reason) {
  for (const std::string& key : keys) {
    if (const auto entry = table.find(key)) entry->reject(reason);
  }
}

NamedPlane read_plane(const Entry& table, const std::string& name, Scope& scope,
                      const Domain& domain) {
  if (!table.is_table()) table.reject_type("a table such as { z = 1000 }");
  allow_keys(table, {"x", "y", "z", "where"});
  const auto where = table.find("where");
  if (table.keys().size() != (where ? 2 : 1)) table.reject("needs one of x, y and z");
  if (name == "all" || std::ranges::count(side_names, name) > 0) table.reject("this name is taken");
  NamedPlane plane{name, 0, 0, where ? steady_expression(*where, scope) : nullptr, table.origin()};
  while (!table.find(axis_names[plane.axis])) ++plane.axis;
  const Entry position = table.require(axis_names[plane.axis]);
  plane.position = scope.number(position);
  if (plane.position <= domain.lower[plane.axis] || plane.position >= domain.upper[plane.axis]) {
    position.reject(fmt::format("must lie within the box, between {} and {}",
                                domain.lower[plane.axis], domain.upper[plane.axis]));
  }
  return plane;
}

void read_box(const Entry& table, Scope& scope, Case& result) {
  refuse_keys(table, {"straighten", "cracks"}, "is for a mesh from a file");
  result.domain = read_extent(table, scope, 1);
  Tetrahedra& spec = *result.tetrahedra;
  if (const auto size = table.find("size")) {
    spec.size = steady_expression(*size, scope);
    spec.origin = size->origin();
  }
  const auto planes = table.find("planes");
  if (!planes) return;
  if (!planes->is_table()) planes->reject_type("a table such as { fault = { y = 0 } }");
  if (planes->keys().size() > limits::list_entries) {
    planes->reject(fmt::format("may have {} planes", limits::list_entries));
  }
  for (const std::string& name : planes->keys()) {
    spec.planes.push_back(read_plane(planes->require(name), name, scope, result.domain));
  }
}

void read_mesh_file(const Entry& table, const std::filesystem::path& folder, Case& result) {
  refuse_keys(table, {"lower", "upper", "cells", "cell_size", "size", "planes"},
              "is for mesh = \"box\"; a file gives the whole mesh");
  const std::filesystem::path path = read_path(table, "mesh", folder);
  const auto mesh = at_entry(table.require("mesh"),
                             [&] { return std::make_shared<const RawMesh>(read_gmsh(path)); });
  Domain& domain = result.domain;
  domain = {.dim = 3,
            .lower = {HUGE_VAL, HUGE_VAL, HUGE_VAL},
            .upper = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL},
            .patch_sizes = {},
            .cells_origin = {}};
  for (const auto& tetrahedron : mesh->tetrahedra) {
    for (int n = 0; n < 12; ++n) {
      const double x = mesh->points[tetrahedron.vertices[n / 3]].at[n % 3];
      domain.lower[n % 3] = std::min(domain.lower[n % 3], x);
      domain.upper[n % 3] = std::max(domain.upper[n % 3], x);
    }
  }
  mpi::reduce(domain.lower, MPI_MIN);
  mpi::reduce(domain.upper, MPI_MAX);
  result.tetrahedra->file = mesh;
  if (const auto entry = table.find("straighten")) result.tetrahedra->straightens = entry->truth();
  if (const auto entry = table.find("cracks")) result.tetrahedra->has_cracks = entry->truth();
}

Names surface_names(const Tetrahedra& spec) {
  if (spec.file) return spec.file->surfaces;
  Names names(side_names.begin(), side_names.end());
  for (const NamedPlane& plane : spec.planes) names.push_back(plane.name);
  return names;
}

/// Returns the physical name that matches the key, as the mesh spells it.
std::string physical_name(const Entry& entry, const std::string& key, const Names& names,
                          std::string_view kind) {
  if (find_name(names, key) >= 0) return key;
  Names alike = names;
  std::erase_if(alike,
                [&](const std::string& name) { return lower_case(name) != lower_case(key); });
  if (alike.size() == 1) return alike[0];
  entry.reject(
      names.empty()
          ? fmt::format("the mesh has no {}s with names (in format 2.2, Mesh.SaveAll drops them)",
                        kind)
          : fmt::format("the mesh has no {} of that name; {}", kind, suggest(key, names)));
}

/// A kind of boundary, with the thickness of its absorbing layer or 0.
struct Condition {
  FaceKind kind;
  double layer = 0;
};

Condition read_condition(const Entry& entry, Scope& scope) {
  constexpr std::array kinds{FaceKind::free_surface, FaceKind::absorbing, FaceKind::periodic};
  if (!entry.is_table()) return {kinds[choose(entry, {"free_surface", "absorbing", "periodic"})]};
  allow_keys(entry, {"kind", "layer"});
  const FaceKind kind = read_condition(entry.require("kind"), scope).kind;
  const auto layer = entry.find("layer");
  if (layer && kind != FaceKind::absorbing) layer->reject(R"(is for kind = "absorbing")");
  return {kind, layer ? scope.positive_number(*layer) : 0};
}

void find_periodic_axes(const Entry& table, Case& result) {
  const Tetrahedra& spec = *result.tetrahedra;
  const auto is_periodic = [&](int side) {
    const auto found = std::ranges::find(spec.surfaces, side_names[side], &Surface::name);
    if (found == spec.surfaces.end() && !spec.all) {
      table.reject(fmt::format("needs '{}', or 'all'", side_names[side]));
    }
    return (found == spec.surfaces.end() ? spec.all : found->kind) == FaceKind::periodic;
  };
  for (int side = 0; side < 6; ++side) {
    result.domain.periodic[side / 2] = is_periodic(side);
    if (is_periodic(side) && !is_periodic(side ^ 1)) {
      table.reject(
          fmt::format("{} is periodic, so {} must be too", side_names[side], side_names[side ^ 1]));
    }
  }
}

/// Substitutes a volume's own fields for the general ones in its expressions. Within its own
/// definition, a field's name keeps the general meaning.
class OwnFields {
 public:
  OwnFields(const std::vector<Expression>& general, std::vector<Expression> own)
      : general_(general), own_(std::move(own)) {}

  Expression field(std::size_t n) const {
    OwnFields within(general_, own_);
    within.own_[n] = general_[n];
    return within.replaced(own_[n]);
  }

 private:
  Expression replaced(const Expression& expression) {
    if (!expression->uses.fields) return expression;
    const std::size_t n = std::ranges::find(general_, expression) - general_.begin();
    if (n < own_.size() && own_[n] != expression) return field(n);
    Expression& known = known_[expression];
    if (known) return known;
    std::vector<Expression> operands;
    for (const Expression& operand : expression->operands) operands.push_back(replaced(operand));
    known = expression->kind == Node::Kind::field ? operands[0]
                                                  : with_operands(expression, std::move(operands));
    return known;
  }

  const std::vector<Expression>& general_;
  std::vector<Expression> own_;
  std::map<Expression, Expression> known_;
};

/// Reads a volume's fields. Those that its table lacks are the `general` ones of `[fields]`.
Medium read_medium(const Entry& table, const std::string& name, Scope& scope, const Names& names,
                   const std::vector<Expression>& general) {
  allow_keys(table, names);
  Medium medium{name, general, table.origin()};
  for (std::size_t n = 0; n < names.size(); ++n) {
    if (table.find(names[n]) || !general[n]) {
      medium.fields[n] = steady_expression(table.require(names[n]), scope);
    }
  }
  const OwnFields own(general, medium.fields);
  for (std::size_t n = 0; n < names.size(); ++n) medium.fields[n] = own.field(n);
  return medium;
}

Names fields_of_media(const Entry& table, const Case& so_far) {
  Names names = names_of(so_far.equation.variables.fields);
  const Names qualities{"q_p", "q_s"};
  if (so_far.tetrahedra->attenuation) {
    names.insert(names.end(), qualities.begin(), qualities.end());
    return names;
  }
  const std::string reason = "needs [attenuation], with the band of frequencies that it holds in";
  refuse_keys(table, qualities, reason);
  for (const std::string& key : table.keys()) {
    if (Scope::is_medium(table.require(key))) refuse_keys(table.require(key), qualities, reason);
  }
  return names;
}

}  // namespace

bool has_tetrahedra(const Entry& root) { return root.require("domain").find("mesh").has_value(); }

Expression steady_expression(const Entry& entry, Scope& scope) {
  Expression value = scope.expression(entry);
  if (value->uses.time) entry.reject("this cannot depend on t");
  return value;
}

void read_tetrahedra(const Entry& root, Scope& scope, const std::filesystem::path& folder,
                     Case& result) {
  const Entry table = root.require("domain");
  refuse_keys(table, {"patch"}, "tetrahedra have no patches");
  refuse_keys(root, {"refinement"},
              "tetrahedra are not refined during a run; grade the mesh instead");
  result.tetrahedra = std::make_shared<Tetrahedra>();
  Tetrahedra& spec = *result.tetrahedra;
  spec.origin = table.require("mesh").origin();
  spec.steps_locally =
      choose(root.require("time").get_or("stepping", "local"), {"global", "local"}) == 1;
  if (lower_case(table.require("mesh").text()) == "box") {
    read_box(table, scope, result);
  } else {
    read_mesh_file(table, folder, result);
  }
}

void refuse_keys_of_tetrahedra(const Entry& root) {
  const std::string reason = "is for tetrahedra, which domain.mesh asks for";
  refuse_keys(root, {"fault", "attenuation", "plasticity", "finite_source"}, reason);
  refuse_keys(root.require("domain"), {"size", "planes", "straighten", "cracks"}, reason);
  if (const auto output = root.find("output")) {
    refuse_keys(*output,
                {"surface", "fault", "fault_probe", "subdivisions", "ground_motion", "variables"},
                reason);
  }
}

void read_media(const Entry& root, Scope& scope, Case& result) {
  const Entry table = root.require("fields");
  Tetrahedra& spec = *result.tetrahedra;
  read_attenuation(root, scope, spec);
  const Names names = fields_of_media(table, result);
  std::vector<Expression> general;
  for (const std::string& name : names) {
    const auto entry = table.find(name);
    general.push_back(entry && !Scope::is_medium(*entry) ? scope.field(*entry, name) : nullptr);
  }
  std::copy_n(general.begin(), result.equation.variables.fields.size(),
              std::back_inserter(result.equation.fields));
  const bool is_whole = std::ranges::count(general, nullptr) == 0;
  spec.media.push_back({"", is_whole ? general : std::vector<Expression>{}, table.origin()});
  for (const std::string& key : table.keys()) {
    const Entry entry = table.require(key);
    if (!Scope::is_medium(entry)) continue;
    const std::string name =
        physical_name(entry, key, spec.file ? spec.file->volumes : Names{}, "volume");
    if (std::ranges::count(spec.media, name, &Medium::name) > 0) {
      entry.reject("this volume is listed twice");
    }
    spec.media.push_back(read_medium(entry, name, scope, names, general));
  }
  if (spec.media.size() > 1) return;
  for (const std::string& name : names) table.require(name);
}

Surface& add_surface(Tetrahedra& spec, const Entry& entry, const std::string& key, FaceKind kind) {
  const std::string name = physical_name(entry, key, surface_names(spec), "surface");
  if (std::ranges::count(spec.surfaces, name, &Surface::name) > 0) {
    entry.reject("this surface is listed twice");
  }
  return spec.surfaces.emplace_back(Surface{name, kind, -1, entry.origin()});
}

void read_surfaces(const Entry& root, Scope& scope, Case& result) {
  Tetrahedra& spec = *result.tetrahedra;
  const Entry table = root.require("boundary");
  spec.boundary_origin = table.origin();
  for (const std::string& key : table.keys()) {
    const auto [kind, layer] = read_condition(table.require(key), scope);
    if (key == "all") {
      spec.all = kind;
      spec.layer_of_all = layer;
    } else {
      add_surface(spec, table.require(key), key, kind).layer = layer;
    }
  }
  if (!spec.file) find_periodic_axes(table, result);
}

}  // namespace hugoniot
