#include "programs/describe_equation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/analysis/description.hpp"
#include "programs/host_program.hpp"

namespace hugoniot {
namespace {

constexpr const char* program_template = R"(#include "{}"
#include "kernels/analysis/describe.hpp"
template <int Dim, class Real> using Chosen = Equation<Dim, Real>;  // The header must define Equation<Dim, Real>.
using Model = hugoniot::Physics<Chosen, {}, double>;
template struct hugoniot::Describe<Model>;
HUGONIOT_KERNEL(describe, hugoniot::Describe<Model>)
)";

constexpr const char* law_template = R"(#include "{}"
#include "kernels/analysis/describe_law.hpp"
HUGONIOT_KERNEL(describe, hugoniot::DescribeLaw<Law>)  // The header must define Law.
)";

class Collector final : public DescriptionSink {
 public:
  Collector(Declarations& result, int dim) : result_(result), dim_(dim) {}

  void unknown(const Variable& variable) override {
    append_components(result_.variables.unknowns, variable, dim_);
  }

  void primitive(const Variable& variable) override {
    append_components(result_.variables.primitives, variable, dim_);
  }

  void field(const Variable& variable) override {
    append_components(result_.variables.fields, variable, dim_);
  }

  void diagnostic(const Variable& variable) override {
    append_components(result_.diagnostics, variable, dim_);
  }

  void boundary_kind(const BoundaryKind& kind) override {
    OwnBoundary own{kind.name, kind.from == BoundaryKind::mirrored, {}};
    for (const Variable& value : {kind.first, kind.second}) {
      if (value.name != nullptr) append_components(own.values, value, dim_);
    }
    result_.boundary_kinds.push_back(std::move(own));
  }

  void parameter(const char* name, const double* defaults, int components,
                 const LowerBound* bound) override {
    result_.parameters.push_back({name,
                                  components > 0,
                                  {defaults, defaults + std::max(components, 1)},
                                  bound != nullptr ? std::optional(*bound) : std::nullopt});
  }

  void table(const char* name, int inputs) override {
    result_.parameters.push_back(
        {.name = name, .defaults = {}, .bound = {}, .table_inputs = inputs});
  }

  void part(const char* name) override { result_.parts.emplace_back(name); }

  void riemann_name(const char* name) override { result_.riemann_name = name; }

 private:
  Declarations& result_;
  int dim_;
};

Declarations describe(const Program& program, int dim) {
  Declarations result;
  Collector collector(result, dim);
  HostProgram(program).call<DescriptionSink*>("describe", &collector);
  return result;
}

}  // namespace

Declarations describe_equation(const std::vector<SourceFile>& files, int dim) {
  return describe({fmt::format(program_template, files[0].name, dim), files}, dim);
}

Declarations describe_friction_law(const std::vector<SourceFile>& files) {
  return describe({fmt::format(law_template, files[0].name), files}, 3);
}

}  // namespace hugoniot
