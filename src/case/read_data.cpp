// Fields, and the rasters and series that expressions name.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "case/limits.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"
#include "data/raster.hpp"
#include "data/series.hpp"
#include "kernels/arguments.hpp"

namespace hugoniot {
namespace fs = std::filesystem;
namespace {

void check_sampling(const Entry& root, const Case& spec) {
  const auto varies = [](const Expression& field) { return field->uses.space; };
  if (spec.domain.levels == 0 || spec.scheme.is_pointwise() ||
      std::ranges::none_of(spec.equation.fields, varies)) {
    return;
  }
  const int bits = spec.domain.dim * spec.domain.levels;
  const double samples = std::ldexp(spec.domain.cell_count(), bits);
  if (bits <= max_field_sample_bits && samples <= limits::finest_cells_with_fields) return;
  root.require("refinement")
      .require("levels")
      .reject(fmt::format("fields that vary are sampled on the finest level: {:.3g} times, and "
                          "2^{} times in a coarsest "
                          "cell; the limits are {:.3g} and 2^{}",
                          samples, bits, limits::finest_cells_with_fields, max_field_sample_bits));
}

/// One number for each of the raster's axes.
std::array<double, 3> read_per_axis(const Entry& list, Scope& scope, double otherwise) {
  std::array<double, 3> values{otherwise, otherwise, otherwise};
  const std::vector<Entry> elements = list.elements(scope.dim());
  if (std::ssize(elements) < std::min(scope.dim(), 2)) list.reject("needs a number for each axis");
  for (std::size_t axis = 0; axis < elements.size(); ++axis) {
    values[axis] = scope.number(elements[axis]);
  }
  return values;
}

Lattice load_raster(const Entry& table, Scope& scope, const fs::path& folder,
                    const Domain& domain) {
  allow_keys(table, {"file", "variable", "scale", "registration", "origin", "stretch"});
  RasterRequest request;
  request.file = read_path(table, "file", folder);
  if (const auto name = table.find("variable")) request.variable = name->text();
  if (const auto scale = table.find("scale")) request.scale = scope.number(*scale);
  if (const auto kind = table.find("registration")) {
    request.registration = static_cast<Registration>(choose(*kind, {"cell", "node"}));
  }
  if (const auto origin = table.find("origin")) request.origin = read_per_axis(*origin, scope, 0);
  if (const auto stretch = table.find("stretch")) {
    request.stretch = read_per_axis(*stretch, scope, 1);
  }
  request.dim = domain.dim;
  request.lower = domain.lower;
  request.upper = domain.upper;
  for (int axis = 0; axis < domain.dim; ++axis) request.spacing[axis] = domain.finest_spacing(axis);
  if (domain.levels == 0) request.cells = domain.cells;
  request.nodes = domain.nodes;
  return at_entry(table, [&] { return read_raster(request); });
}

Lattice load_series(const Entry& table, Scope& scope, const fs::path& folder) {
  if (!table.is_table()) table.reject_type(R"(a table such as { file = "wave.txt", column = 2 })");
  allow_keys(table, {"file", "column", "scale"});
  const fs::path file = read_path(table, "file", folder);
  Column column;
  if (const auto entry = table.find("column")) {
    if (entry->as_number().value_or(2) < 2) {
      entry->reject("columns count from 1, and the first holds the times");
    }
    column = entry->as_number() ? Column(static_cast<int>(scope.integer(*entry, 2, 1'000'000)))
                                : Column(entry->text());
  }
  Lattice series = at_entry(table, [&] { return read_series(file, column); });
  const auto scale = table.find("scale");
  const double factor = scale ? scope.number(*scale) : 1;
  for (double& value : series.values) value *= factor;
  return series;
}

}  // namespace

fs::path read_path(const Entry& table, const std::string& key, const fs::path& folder) {
  std::error_code unreadable;
  const fs::path given = fs::absolute(folder / table.require(key).text());
  const fs::path resolved = fs::weakly_canonical(given, unreadable);
  table.assign(key, (unreadable ? given : resolved).string());
  return table.require(key).text();
}

void read_fields(const Entry& root, Scope& scope, Case& result) {
  EquationSpec& equation = result.equation;
  for (std::size_t n = equation.fields.size(); n < equation.variables.fields.size(); ++n) {
    const Component& field = equation.variables.fields[n];
    if (!field.defaults_to_zero() && !root.find("fields")) {
      root.reject("the section [fields] is missing; the equation has " +
                  join(names_of(equation.variables.fields)));
    }
    const Entry table = root.get_or_table("fields");
    const Entry entry =
        field.defaults_to_zero() ? table.get_or(field.name, 0) : table.require(field.name);
    equation.fields.push_back(scope.field(entry, field.name));
    check_sign(table, field, equation.fields.back());
  }
  check_sampling(root, result);
}

void read_lookups(Scope& scope, const fs::path& folder, Case& result) {
  std::vector<double>& all = result.lookups;
  const std::vector<Scope::Lookup> lookups = scope.lookups();
  all.resize(lookups.size());
  for (std::size_t slot = 0; slot < lookups.size(); ++slot) {
    const auto& [entry, series] = lookups[slot];
    const Lattice lattice = series.empty() ? load_raster(entry, scope, folder, result.domain)
                                           : load_series(entry, scope, folder);
    if (!series.empty()) {
      result.series.push_back({series, lattice.axes[0].front(), lattice.axes[0].back()});
    }
    all[slot] = static_cast<double>(result.constants.size() + all.size());
    lattice.append_to(all);
  }
}

}  // namespace hugoniot
