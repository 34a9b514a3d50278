#include <fmt/format.h>
#include <fmt/ranges.h>
#include "case/method.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"

namespace hugoniot {
namespace {

const RegisteredMethod& method_named(const std::string& name) {
  return *std::ranges::find(registered_methods(), name, &RegisteredMethod::name);
}

void refuse_keys_of_others(const Entry& table, const RegisteredMethod& chosen) {
  for (const RegisteredMethod& other : registered_methods()) {
    for (const std::string& key : other.keys) {
      const auto entry = table.find(key);
      if (entry && find_name(chosen.keys, key) < 0) {
        entry->reject(
            fmt::format(R"(needs method = "{}"; "{}" does not have it)", other.name, chosen.name));
      }
    }
  }
}

/// A term that the method ignored would give a wrong result, and no sign of it.
void check_terms(const Entry& table, const Case& spec) {
  constexpr std::pair<const char*, const char*> terms[] = {
      {"source", "has no source terms"},
      {"implicit_source", "has no implicit source terms"},
      {"nonconservative_product", "has no non-conservative products"},
      {"gradient_flux", "has no gradient fluxes, such as viscosity"},
      {"meet_at_face", "has no faces with two states, which this equation needs for its balance"}};
  const auto refuse = [&](const char* reason) {
    table.require("method").reject(fmt::format(R"({}; use "fv" for this case)", reason));
  };
  for (const auto& [term, reason] : terms) {
    if (spec.equation.has(term) && find_name(spec.scheme.terms, term) < 0) refuse(reason);
  }
  if (!spec.point_sources.empty() && !spec.scheme.adds_point_sources) {
    refuse("has no point sources");
  }
}

void check_flavour(const Entry& table, const Scheme& scheme, Compute& compute) {
  const Names& flavours = scheme.flavours;
  if (compute.flavour &&
      find_name(flavours, Compute::flavours()[static_cast<int>(*compute.flavour)]) < 0) {
    table.require("kernel").reject(fmt::format(R"({} has only the kernel{} "{}")", scheme.title,
                                               flavours.size() > 1 ? "s" : "",
                                               fmt::join(flavours, R"(" and ")")));
  }
  compute.flavour_is_given |= flavours.size() == 1;
}

void check_compute(const Entry& table, const Scheme& scheme, const Compute& compute) {
  using enum Compute::Residency;
  const auto refuse = [&](const char* key, const char* reason) {
    table.require(key).reject(scheme.title + " " + reason);
  };
  if ((compute.residency == offload || compute.residency == stream) && !scheme.can_offload) {
    refuse("residency", "keeps its state on the device");
  }
  if (compute.residency == stream && !scheme.can_stream) {
    refuse("residency", R"(cannot be streamed; use "offload")");
  }
  if (compute.is_packed() && !scheme.can_pack) refuse("mantissa_bits", "has no packed storage");
  if (compute.skeleton_on_host && !scheme.can_share_with_host &&
      (compute.residency == offload || !scheme.can_offload)) {
    refuse("skeleton", "computes only on the device");
  }
}

/// Adds the method's own variables, with "_" appended to any name that is taken.
void name_carried_variables(const Scheme& scheme, Variables& variables) {
  for (const Names& components : scheme.carried_arrays) {
    for (std::string name : components) {
      while (find_name(variables.shown_names(), name) >= 0) name += "_";
      variables.of_method.push_back({name});
    }
  }
}

}  // namespace

double read_cfl(const Entry& table, Scope& scope) {
  const Entry entry = table.get_or("cfl", Scheme::default_cfl);
  const double cfl = scope.positive_number(entry);
  if (cfl > 1) {
    entry.reject(fmt::format("is a fraction of the stability limit, so at most 1, not {}", cfl));
  }
  return cfl;
}

Scheme::Riemann read_riemann(const Entry& table, const EquationSpec& equation) {
  Names solvers{"rusanov", "hll"};
  std::string best = equation.has("wave_speeds") ? "hll" : "rusanov";
  const bool has_own = !equation.riemann_name.empty();
  const bool is_scalar_law = equation.variables.state_size() == 1 && !equation.has("is_linear") &&
                             !equation.has("nonconservative_product");
  if (has_own || is_scalar_law) {
    best = solvers.emplace_back(has_own ? equation.riemann_name : "godunov");
  }
  const auto chosen = static_cast<Scheme::Riemann>(choose(table.get_or("riemann", best), solvers));
  return chosen == Scheme::Riemann::own && !has_own ? Scheme::Riemann::godunov : chosen;
}

Scheme::Limiter read_limiter(const Entry& table, Scheme::Limiter usual) {
  const Names names{"mc", "minmod", "van_leer", "none"};
  return static_cast<Scheme::Limiter>(
      choose(table.get_or("limiter", names[static_cast<int>(usual)]), names));
}

Scheme read_scheme(const Entry& table, Scope& scope, bool is_second_order) {
  Names names;
  for (const RegisteredMethod& method : registered_methods()) names.push_back(method.name);
  const auto reader =
      is_second_order ? &RegisteredMethod::read_second_order : &RegisteredMethod::read;
  const std::string& usual = std::ranges::find_if(registered_methods(), reader)->name;
  const Entry entry = table.get_or("method", usual);
  const RegisteredMethod& chosen = registered_methods()[choose(entry, names)];
  if (chosen.*reader == nullptr) {
    entry.reject(fmt::format(R"(this equation has second derivatives, which need "{}")", usual));
  }
  refuse_keys_of_others(table, chosen);
  Scheme scheme = (chosen.*reader)(table, scope);
  if (scheme.title.empty()) scheme.title = fmt::format("method = \"{}\"", chosen.name);
  if (scheme.stored_kind.empty()) scheme.stored_kind = chosen.name;
  return scheme;
}

Scheme read_scheme_of_tetrahedra(const Entry& table, Scope& scope) {
  // The stable Courant numbers of orders 2 to 7, in units of a flat element's inner radius over its
  // P speed; docs/tetrahedra.md gives their source.
  constexpr std::array limits{0.33, 0.2, 0.133, 0.095, 0.071, 0.055};
  choose(table.get_or("method", "aderdg"), {"aderdg"});
  refuse_keys_of_others(table, method_named("aderdg"));
  choose(table.get_or("riemann", "godunov"), {"godunov"});
  choose(table.get_or("limiter", "none"), {"none"});
  const auto order =
      static_cast<int>(scope.integer(table.get_or("order", 4), 2, limits.size() + 1));
  return {.title = "a mesh of tetrahedra",
          .order = order,
          .riemann = Scheme::Riemann::own,
          .limiter = Scheme::Limiter::unlimited,
          .cfl = read_cfl(table, scope),
          .stable_courant = limits[order - 2],
          .has_point_values = true,
          .stored_kind = fmt::format("aderdg on tetrahedra, of order {}", order),
          .can_offload = false};
}

void complete_scheme(const Entry& root, Case& result) {
  const Scheme& scheme = result.scheme;
  const Entry compute = root.require("compute");
  if (result.domain.levels > 0 && result.compute.residency == Compute::Residency::stream) {
    compute.require("residency")
        .reject("only a uniform mesh can be streamed; with [refinement], use \"offload\"");
  }
  if (result.time.residual && result.compute.residency == Compute::Residency::stream) {
    compute.require("residency").reject(R"(a steady state cannot be streamed; use "offload")");
  }
  if (result.domain.levels > 0 && !scheme.can_refine) {
    root.require("refinement").reject(scheme.title + " works with one size of cells only");
  }
  if (result.tetrahedra && !result.compute.overlap) {
    compute.require("overlap").reject("tetrahedra always overlap their messages");
  }
  check_flavour(compute, scheme, result.compute);
  check_compute(compute, scheme, result.compute);
  if (scheme.method) {
    check_terms(root.require("scheme"), result);
    scheme.method->complete(root, result);
  }
  name_carried_variables(scheme, result.equation.variables);
}

}  // namespace hugoniot
