#include "methods/ader_tet/fault_inputs.hpp"

#include <fmt/format.h>

#include "case/emitter.hpp"

namespace hugoniot::seismic {
namespace {

constexpr const char* program_text = R"(#include "{law}"
#include "kernels/tet/friction.hpp"
namespace hugoniot::program {{
struct Fault {{
  using Law = ::Law;
  static constexpr int parameters = {parameters};
  static Vector<double, {count}> values(const double* q, const double* common) {{
{statements}    return {values};
  }}
}};
HUGONIOT_KERNEL(start_slip, seismic::StartSlip<Fault>)
HUGONIOT_KERNEL(slide, seismic::Slide<{real}, Fault>)
}}
)";

/// Replaces the local parts of expressions by unknowns, and the common parts by constants.
class Splitter {
 public:
  std::vector<Expression> local;
  std::vector<Expression> common;

  Expression split(const Expression& expression) {
    Expression& known = known_[expression];
    if (known) return known;
    const Uses& uses = expression->uses;
    if (!uses.space && !uses.fields) return known = add(common, Node::Kind::constant, expression);
    if (!uses.time) return known = add(local, Node::Kind::unknown, expression);
    std::vector<Expression> operands;
    for (const Expression& operand : expression->operands) operands.push_back(split(operand));
    return known = with_operands(expression, std::move(operands));
  }

 private:
  static Expression add(std::vector<Expression>& parts, Node::Kind kind, const Expression& part) {
    parts.push_back(part);
    return make_symbol(kind, static_cast<int>(parts.size()) - 1);
  }

  std::map<Expression, Expression> known_;
};

Program program_of(const Case& spec, const Fault& fault, Splitter& splitter) {
  std::vector<Expression> rests;
  rests.reserve(fault.values.size());
  for (const Expression& value : fault.values) rests.push_back(splitter.split(value));
  Emitter emitter(
      "double", [](int index) { return fmt::format("common[{}]", index); }, Emitter::no_field);
  const std::string values = emitter.list(rests);
  return {
      fmt::format(program_text, fmt::arg("law", fault.law[0].name),
                  fmt::arg("parameters", fault.parameters.size()), fmt::arg("count", rests.size()),
                  fmt::arg("statements", emitter.statements()), fmt::arg("values", values),
                  fmt::arg("real", spec.compute.single_precision ? "float" : "double")),
      fault.law};
}

}  // namespace

FaultInputs::FaultInputs(const Case& spec) {
  for (const Fault& fault : spec.tetrahedra->faults) {
    Splitter splitter;
    const Program program = program_of(spec, fault, splitter);
    const auto same = std::ranges::find_if(programs, [&](const Program& other) {
      return other.text == program.text && other.headers[0].origin == fault.law[0].origin;
    });
    faults.push_back({splitter.local, static_cast<int>(common.size()),
                      static_cast<int>(same - programs.begin())});
    if (same == programs.end()) programs.push_back(program);
    common.insert(common.end(), splitter.common.begin(), splitter.common.end());
    local_width = std::max(local_width, static_cast<int>(splitter.local.size()));
  }
}

}  // namespace hugoniot::seismic
