#include "programs/program_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "case/coordinates.hpp"
#include "case/sides.hpp"
#include "state/arrays.hpp"

namespace hugoniot {
namespace {

constexpr const char* preamble = R"({equation}#include "kernels/core/layout.hpp"
#include "kernels/core/physics.hpp"
#include "kernels/problem/problem.hpp"
{includes}
namespace hugoniot::program {{
struct Traits : DefaultTraits {{
{traits}}};
using Model = Physics<Chosen, {dim}, {real}, Traits>;
using Patches = Layout<Model, {patch}, CarriedSizes{{{{{carried}}}}}, {mantissa}, {streamed}, Meaning{{{meaning}}}>;
{body}}}
)";

constexpr std::string_view kernel_macro = "HUGONIOT_KERNEL(";

/// Returns the definitions of the traits that differ from the defaults.
std::string members_of(const EquationTraits& traits) {
  Names members;
  const std::pair<const char*, bool> flags[] = {{"is_nonconvex", traits.is_nonconvex},
                                                {"speed_peaks", traits.speed_peaks},
                                                {"has_gravity", traits.has_gravity},
                                                {"has_central_values", traits.has_central_values},
                                                {"has_solid", traits.has_solid},
                                                {"integrates_source", traits.integrates_source},
                                                {"packs_surface", traits.sea_level.has_value()},
                                                {"has_hazard", traits.has_hazard},
                                                {"has_levels", !traits.level_shares.empty()}};
  for (const auto& [name, holds] : flags) {
    if (holds) members.push_back(fmt::format("bool {} = true;", name));
  }
  const std::pair<const char*, Bits> masks[] = {{"bounded", traits.bounded},
                                                {"maxima_of_depth", traits.maxima_of_depth},
                                                {"maxima_of_surface", traits.maxima_of_surface}};
  for (const auto& [name, mask] : masks) {
    if (mask != 0) members.push_back(fmt::format("Bits {} = {}U;", name, mask));
  }
  if (traits.sea_level) {
    members.push_back(fmt::format("double sea_level = {:#};", *traits.sea_level));
  }
  std::string groups;
  for (int group = 0; const Bits fractions : traits.fractions) {
    groups += fmt::format("group == {} ? {}U : ", group++, fractions);
  }
  if (!groups.empty()) {
    members.push_back(fmt::format("int fraction_groups = {};", traits.fractions.size()));
    members.push_back(fmt::format("Bits fractions(int group) {{ return {}0; }}", groups));
  }
  std::string shares;
  for (const auto& [unknown, field, share] : traits.level_shares) {
    shares += fmt::format("k == {} && field == {} ? {:#} : ", unknown, field, share);
  }
  if (!shares.empty()) {
    members.push_back(
        fmt::format("double level_share(int k, int field) {{ return {}0; }}", shares));
  }
  std::string text;
  for (const std::string& member : members) text += "  static constexpr " + member + "\n";
  return text;
}

std::string diffusion_weight_of(const Scheme& scheme) {
  if (scheme.diffusion_weight == 1) return "";
  return fmt::format("  static constexpr double diffusion_weight = {:#};\n",
                     scheme.diffusion_weight);
}

std::string geometry_of(const Case& spec) {
  const Chart& chart = spec.domain.chart;
  if (chart.is_uniform()) return "";
  return fmt::format(
      "  using Geometry = Curvilinear<System::{}, {}, {}, {}>;\n"
      "  static constexpr unsigned curved_walls = {};\n",
      system_names()[static_cast<int>(chart.system)], chart.dim, chart.logarithmic, chart.merged,
      curved_walls(spec));
}

/// Returns whether gravity differs from cell to cell. In MHD it counts as such, since that way of
/// balancing it knows where the walls are.
bool has_potential(const Case& spec) {
  const EquationSpec& equation = spec.equation;
  const std::vector<Component>& unknowns = equation.variables.unknowns;
  const bool is_plain_gas =
      std::ranges::count_if(unknowns, &Component::has_direction) == spec.domain.dim &&
      !equation.has("isothermal_sound_speed");
  return equation.traits.has_gravity &&
         (equation.potential || !spec.domain.chart.is_uniform() || !is_plain_gas);
}

std::string potential_of(const Case& spec) {
  if (!has_potential(spec)) return "";
  Emitter code;
  const Expression& given = spec.equation.potential;
  const std::string value = code.value(given ? given : make_number(0));
  return fmt::format(
      "  static constexpr bool has_potential = true;\n"
      "  static double potential(const Place& place) {{\n{}    return {};\n  }}\n",
      code.statements(), value);
}

/// Returns the definition of `Traits::Water`, if the case has any of its terms.
std::string water_of(const Case& spec) {
  if (!spec.equation.water) return "";
  const Water& water = *spec.equation.water;
  std::string members;
  const auto flag = [&](std::string_view name, bool holds) {
    if (holds) members += fmt::format("    static constexpr bool {} = true;\n", name);
    return holds;
  };
  const auto function = [&](std::string_view name, const Expression& given) {
    Emitter code;
    const std::string value = code.value(given ? given : make_number(0));
    members += fmt::format("    static double {}(const Place& place) {{\n{}    return {};\n  }}\n",
                           name, code.statements(), value);
  };
  if (flag("has_manning", !!water.manning_map)) function("manning", water.manning_map);
  if (flag("has_coriolis", !!water.coriolis)) function("coriolis", water.coriolis);
  if (flag("has_pressure", !!water.pressure)) function("pressure", water.pressure);
  if (flag("has_rain", spec.equation.has_rain())) {
    function("rain", water.rain);
    function("infiltration", water.infiltration);
    if (water.wall_height) {
      members +=
          fmt::format("    static constexpr double wall_height = {:#};\n", *water.wall_height);
    }
  }
  if (flag("has_stress", !water.stress.empty())) {
    Emitter code;
    const std::string values = code.list(water.stress);
    members +=
        fmt::format("    static Point<{}> stress(const Place& place) {{\n{}    return {};\n  }}\n",
                    water.stress.size(), code.statements(), values);
  }
  flag("turns_with_earth", water.turns_with_earth);
  flag("has_levees", !water.levees.empty());
  return members.empty() ? "" : fmt::format("  struct Water : PlainWater {{\n{}  }};\n", members);
}

/// Returns the definition of the `Terms` that `WithSource` takes.
std::string added_terms(const EquationSpec& equation) {
  Emitter code = emitter_of_variables(equation);
  const std::string values = code.list(equation.added_source);
  const auto uses_state = [](const Expression& term) { return term->uses.unknowns; };
  return fmt::format(
      "struct AddedTerms {{\n  static constexpr bool is_mild = {}, keeps_own = {};\n"
      "  static Vector<double, {}> at(const auto& q, const Place& place) {{\n{}    return {};\n"
      "  }}\n}};\n",
      std::ranges::none_of(equation.added_source, uses_state), !equation.traits.balances_gravity,
      equation.added_source.size(), code.statements(), values);
}

}  // namespace

Emitter emitter_of_variables(const EquationSpec& equation) {
  return Emitter([&equation](const Expression& field) { return equation.column_of(field); });
}

std::string equation_source(const EquationSpec& equation) {
  std::string text = fmt::format("#include \"{}\"\n", equation.files[0].name);
  std::string terms;
  std::string type = equation.tracers > 0
                         ? fmt::format("::Equation<Dim, Real, {}>", equation.tracers)
                         : "::Equation<Dim, Real>";
  if (equation.has_layers) {
    text += "#include \"kernels/problem/absorbing_layers.hpp\"\n";
    type = fmt::format("WithLayers<Dim, Real, {}>", type);
  }
  if (!equation.added_source.empty()) {
    text += "#include \"kernels/problem/added_source.hpp\"\n";
    type = fmt::format("WithSource<Dim, Real, {}, AddedTerms>", type);
    terms = added_terms(equation);
  }
  return text + fmt::format(
                    "namespace hugoniot::program {{\n"
                    "{}template <int Dim, class Real> using Chosen = {};\n}}\n",
                    terms, type);
}

Program make_program(const Case& spec, Clips clips, const Names& headers, const std::string& body,
                     std::string_view real) {
  if (real.empty()) real = spec.compute.real_bytes() == 4 ? "float" : "double";
  std::string includes;
  for (const std::string& header : headers) {
    includes += fmt::format("#include \"kernels/{}.hpp\"\n", header);
  }
  return {
      fmt::format(
          preamble, fmt::arg("equation", equation_source(spec.equation)),
          fmt::arg("includes", includes), fmt::arg("dim", spec.domain.dim), fmt::arg("real", real),
          fmt::arg("patch", spec.domain.patch),
          fmt::arg("carried", fmt::format("{}", fmt::join(format_of(spec).carried.of, ", "))),
          fmt::arg("meaning",
                   fmt::format("{}, {}, {}, {}", spec.scheme.nodes, spec.scheme.has_point_values,
                               spec.scheme.has_subcell_limiter, spec.scheme.padding)),
          fmt::arg("mantissa", spec.compute.mantissa_bits),
          fmt::arg("streamed", clips == Clips::yes),
          fmt::arg("traits", geometry_of(spec) + potential_of(spec) + water_of(spec) +
                                 diffusion_weight_of(spec.scheme) +
                                 members_of(spec.equation.traits)),
          fmt::arg("body", body)),
      spec.equation.files};
}

Compute::Flavour flavour_of(const Case& spec, Traversal traversal) {
  using enum Compute::Flavour;
  const bool batches = spec.scheme.prefers_batches && traversal == Traversal::work_groups;
  return spec.compute.flavour.value_or(batches ? batched : fused);
}

std::string kernel(std::string_view name, std::string_view type) {
  return fmt::format("{}{}, {})\n", kernel_macro, name, type);
}

void KernelList::include(const std::string& header) {
  if (find_name(headers, header) < 0) headers.push_back(header);
}

void KernelList::add(const std::string& header, std::string_view name, std::string_view type) {
  include(header);
  text += kernel(name, type);
}

Names kernels_of(const Program& program) {
  Names names;
  std::istringstream lines(program.text);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(kernel_macro)) continue;
    names.push_back(line.substr(kernel_macro.size(), line.find(',') - kernel_macro.size()));
  }
  return names;
}

}  // namespace hugoniot
