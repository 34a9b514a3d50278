#include "products/chain.hpp"

#include <cmath>
#include <cstring>

#include "base/error.hpp"

namespace hugoniot::products {
namespace {

constexpr int longest_side = 256;
/// The local memory that every GPU has, less the padding of a lane.
constexpr int most_bytes = 63 << 10;

void check(const std::string& name, const Matrix& matrix) {
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) fail<InputError>("the matrix {} needs {}", quote(name), what);
  };
  require(is_identifier(name), "a name of letters, digits and underscores");
  require(std::min(matrix.rows, matrix.columns) >= 1 &&
              std::max(matrix.rows, matrix.columns) <= longest_side,
          fmt::format("from 1 to {} rows and columns", longest_side));
  const auto size = static_cast<std::size_t>(matrix.rows) * matrix.columns;
  require(matrix.leading >= matrix.rows && matrix.leading <= 1 << 22,
          "a leading dimension from its rows to 2^22");
  require(matrix.access != Access::number || size == 1, "one row and column, as it is a number");
  require(matrix.nonzero.empty() || matrix.nonzero.size() == size,
          "a `nonzero` for each entry, or none");
  if (matrix.values.empty()) return;
  require(matrix.access == Access::constant, "Access::constant, as it has values");
  require(matrix.values.size() == size && matrix.leading == matrix.rows,
          "one value for each entry, without gaps");
  require(std::ranges::all_of(matrix.values, [](double value) { return std::isfinite(value); }),
          "finite values");
}

Matrices completed(Matrices matrices) {
  for (auto& [name, matrix] : matrices) {
    if (matrix.leading == 0) matrix.leading = matrix.rows;
    check(name, matrix);
  }
  return matrices;
}

Names operands_of(const Plan& plan) {
  Names names;
  const auto add = [&](const Tensor& tensor) {
    if (!tensor.name.empty() && find_name(names, tensor.name) < 0) names.push_back(tensor.name);
  };
  for (const Step& step : plan.steps) {
    for (const View input : step.inputs()) add(plan.tensors[input.tensor]);
  }
  for (const Tensor& tensor : plan.tensors) {
    if (tensor.is_stored) add(tensor);
  }
  return names;
}

/// Returns whether a GPU's threads beat its tensor cores in f32. They need an instruction for each
/// entry of a known factor, so that must be sparse, and the code must fit the instruction cache.
bool suits_threads(const Plan& plan) {
  constexpr int most_entries = 4000;
  int entries = 0;
  int area = 0;
  for (const Step& step : plan.steps) {
    if (step.kind != Step::Kind::multiply_known) continue;
    entries += step.counted.count({step.part.rows, step.depth});
    area += step.part.rows.size() * step.depth.size();
  }
  return entries <= most_entries && 4 * entries <= 3 * area;
}

Plan best_plan(const std::vector<Statement>& statements, const Matrices& matrices,
               Precision precision, const Compiler& compiler) {
  const auto plan_for = [&](Units units) { return make_plan(statements, matrices, units); };
  if (compiler.traversal() == Traversal::vector_loops) return plan_for(Units::vectors);
  if (!compiler.has_tensor_cores()) return plan_for(Units::threads);
  Plan tiled = plan_for(Units::tensor_cores);
  if (precision == Precision::f32 && suits_threads(tiled)) return plan_for(Units::threads);
  return tiled;
}

}  // namespace

Recipe::Recipe(const std::string& formula, Matrices matrices, Precision precision,
               const Compiler& compiler)
    : matrices_(completed(std::move(matrices))),
      precision_(precision),
      plan_(best_plan(parse_formula(formula), matrices_, precision, compiler)),
      operands_(operands_of(plan_)) {
  lay_out(plan_);
  if (operands_.size() > most_operands) {
    fail<InputError>("the formula has {} operands, and may have {}", operands_.size(),
                     most_operands);
  }
  if (const double bytes = 1.0 * plan_.reals * bytes_of(precision); bytes > most_bytes) {
    fail<InputError>(
        "the matrices of one batch take {} at a time, and may take {}; split the formula",
        format_bytes(bytes), format_bytes(most_bytes));
  }
}

LoadedChain::LoadedChain(Recipe recipe, const std::string& binary, Device& device, Queue& queue)
    : recipe_(std::move(recipe)),
      queue_(queue),
      module_(device.load(binary)),
      kernel_(module_->kernel<ChainArguments>(Recipe::kernel_name)) {
  for (const std::string& name : recipe_.operands()) {
    const std::vector<double>& values = recipe_.matrices().at(name).values;
    if (values.empty()) continue;
    constants_.try_emplace(name, device, queue, in_precision(values, recipe_.precision()));
  }
  queue.preload(kernel_);
}

ChainArguments LoadedChain::bind(const Operands& operands) const {
  for (const auto& [name, operand] : operands) {
    const auto found = recipe_.matrices().find(name);
    if (found == recipe_.matrices().end() || !found->second.values.empty()) {
      fail<InputError>("{} is no matrix of the formula that takes an operand", quote(name));
    }
  }
  ChainArguments arguments;
  for (auto* next = arguments.operands; const std::string& name : recipe_.operands()) {
    if (const auto known = constants_.find(name); known != constants_.end()) {
      *next++ = {known->second.data()};
      continue;
    }
    const Matrix& matrix = recipe_.matrices().at(name);
    if (!operands.contains(name)) fail<InputError>("the operand {} is missing", name);
    const Operand& given = operands.at(name);
    if ((given.data == nullptr) != (matrix.access == Access::number)) {
      fail<InputError>("the operand {} needs {}", name,
                       given.data == nullptr ? "data" : "a number, and no data");
    }
    if ((given.index != nullptr) != (matrix.access == Access::indexed)) {
      fail<InputError>(
          "the operand {} must have an index exactly if its matrix has Access::indexed", name);
    }
    *next++ = {const_cast<void*>(given.data),  // NOLINT(cppcoreguidelines-pro-type-const-cast)
               given.stride != 0 ? given.stride : Index{matrix.leading} * matrix.columns,
               given.index, given.number};
  }
  return arguments;
}

std::vector<char> in_precision(std::span<const double> values, Precision precision) {
  std::vector<char> bytes(values.size() * bytes_of(precision));
  if (precision == Precision::f64) {
    std::ranges::copy(values, reinterpret_cast<double*>(bytes.data()));
  } else {
    std::ranges::transform(values, reinterpret_cast<float*>(bytes.data()),
                           [](double value) { return static_cast<float>(value); });
  }
  return bytes;
}

}  // namespace hugoniot::products
