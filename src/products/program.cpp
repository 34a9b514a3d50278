// Writes a plan as the types that `kernels/products/steps.hpp` takes. No name from the formula
// reaches the generated text, only numbers.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "products/chain.hpp"
#include "products/known_products.hpp"

namespace hugoniot::products {
namespace {

constexpr const char* program_text = R"(#include "kernels/products/{header}.hpp"
namespace hugoniot::products::program {{
using Real = {real};
{types}
HUGONIOT_KERNEL({name}, Fused<{work_group}<Real, {reals}, {tasks}>,
  {parts}>)
}}
)";

class ProgramWriter {
 public:
  explicit ProgramWriter(const Recipe& recipe) : recipe_(recipe), plan_(recipe.plan()) {}

  /// Returns a type for each step, and one for each sum of products with known factors.
  std::string types() const {
    KnownProducts known(plan_);
    std::string text;
    for (const Range sum : plan_.sums()) {
      for (int number = sum.first; const Step& step : plan_.steps_of(sum)) {
        text += type("Step", number++, step,
                     step.kind == Step::Kind::multiply ? mask(step) : sources(step));
      }
      const Step& first = plan_.steps[sum.first];
      if (!first.known.exists()) continue;
      const Step whole{.to = first.to,
                       .part = part_of(plan_, sum),
                       .depth = first.depth,
                       .adds = first.adds,
                       .waits = plan_.steps[sum.end - 1].waits};
      text += type("Sum", sum.first, whole, known.apply_function(sum));
    }
    return known.tile_table() + text;
  }

  Names parts() const {
    const char* known = plan_.units == Units::tensor_cores
                            ? "MultiplyTiles<dialect::TensorCore, Sum"
                            : "MultiplyKnown<Sum";
    const std::array kinds{"Scale<Step", "Multiply<Step", known};
    Names all;
    for (const Tensor& tensor : plan_.tensors) {
      if (tensor.is_loaded && tensor.kept.size() > 0) {
        all.push_back("Load<" + transfer(tensor) + ">");
      }
    }
    all.emplace_back("FinishLoads");
    for (const auto [first, end] : plan_.sums()) {
      all.push_back(fmt::format("{}{}>", kinds[static_cast<int>(plan_.steps[first].kind)], first));
    }
    for (const Tensor& tensor : plan_.tensors) {
      if (tensor.is_stored) all.push_back("Store<" + transfer(tensor) + ">");
    }
    return all;
  }

  /// Returns the tasks of a batch. A known factor wants one for each column, or two with tensor
  /// cores. Other steps adapt.
  int tasks() const {
    int most = 0;
    for (const Step& step : plan_.steps) {
      if (step.kind == Step::Kind::multiply_known) most = std::max(most, step.part.columns.size());
    }
    if (plan_.units == Units::tensor_cores) most *= 2;
    return most == 0 ? 16 : std::clamp(most, 8, 32);
  }

 private:
  int operand_of(const Tensor& tensor) const { return find_name(recipe_.operands(), tensor.name); }

  std::string type(const char* name, int number, const Step& step, std::string_view members) const {
    Names scalars(most_scalars, place({}, 0, 0));
    std::ranges::transform(step.scalars, scalars.begin(),
                           [this](View scalar) { return place(scalar, 0, 0); });
    const auto [rows, columns] = step.part;
    const int k = step.depth.first;
    const bool is_formed = !step.sources.empty();
    const std::string left = is_formed ? place(step.left, k, 0)
                                       : place(step.left, rows.first,
                                               step.kind == Step::Kind::scale ? columns.first : k);
    return fmt::format(
        "struct {}{} {{\n  static constexpr Term term{{{}, {}, {}, {}, {}, {}, {:a}, {{{}}}, {}, "
        "{}}};\n{}}};\n",
        name, number, rows.size(), columns.size(), step.depth.size(),
        place(step.to, rows.first, columns.first), left,
        place(step.right, is_formed ? 0 : k, columns.first), step.factor, join(scalars), step.adds,
        step.waits, members);
  }

  /// Returns the `Place` of the part of a view that begins at that entry.
  std::string place(View view, int row, int column) const {
    // GCC 13 crashes on a template argument from an empty list.
    if (!view.exists()) return "{Place::absent, 0, 0, 0, 0}";
    constexpr std::array kinds{"absent", "local", "constant", "number"};
    const Tensor& tensor = plan_.tensors[view.tensor];
    const bool is_local = tensor.kind == Place::local;
    const int pitch = is_local ? tensor.pitch : recipe_.matrices().at(tensor.name).leading;
    const int origin =
        is_local ? tensor.offset - tensor.kept.rows.first - pitch * tensor.kept.columns.first : 0;
    const int row_step = view.is_transposed ? pitch : 1;
    const int column_step = view.is_transposed ? 1 : pitch;
    return fmt::format("{{Place::{}, {}, {}, {}, {}}}", kinds[tensor.kind],
                       is_local ? 0 : operand_of(tensor),
                       origin + row * row_step + column * column_step, row_step, column_step);
  }

  std::string transfer(const Tensor& tensor) const {
    const Matrix& matrix = recipe_.matrices().at(tensor.name);
    const auto [rows, columns] = tensor.kept;
    return fmt::format("Transfer{{{}, {}, {}, {}, {}, {}, {}, {}}}", operand_of(tensor),
                       matrix.access == Access::indexed, rows.size(), columns.size(),
                       rows.first + matrix.leading * columns.first, matrix.leading, tensor.offset,
                       tensor.pitch);
  }

  static std::string mask(const Step& step) {
    const Range columns = step.part.columns;
    std::string marks;
    for (int k = step.depth.first; k < step.depth.end; ++k) {
      for (int j = columns.first; j < columns.end; ++j) marks += step.counted.has(k, j) ? '1' : '0';
    }
    const bool is_dense = marks.find('0') == std::string::npos;
    return fmt::format(
        "  static constexpr bool is_dense = {};\n"
        "  static constexpr bool has(int k, int j) {{ return is_dense || \"{}\"[k * {} + j] == "
        "'1'; }}\n",
        is_dense, marks, columns.size());
  }

  /// Packs the n-th source of all columns into one number, since a thread's column is not known.
  static std::string sources(const Step& step) {
    if (step.sources.empty()) return "";
    std::vector<Bits> packed(step.sources[0].size());
    for (int shift = 0; const std::vector<int>& rows : step.sources) {
      for (std::size_t n = 0; n < rows.size(); ++n) {
        packed[n] |= static_cast<Bits>(rows[n]) << shift;
      }
      shift += 4;
    }
    return fmt::format("  using Sources = PackedRows<{:#x}>;\n", fmt::join(packed, ", "));
  }

  const Recipe& recipe_;
  const Plan& plan_;
};

}  // namespace

Program Recipe::program() const {
  constexpr std::array headers{"vector_workers", "group_workers", "group_tensor_cores"};
  const ProgramWriter writer(*this);
  return {
      fmt::format(
          program_text, fmt::arg("header", headers[static_cast<int>(plan_.units)]),
          fmt::arg("work_group", plan_.units == Units::vectors ? "VectorWorkers" : "GroupWorkers"),
          fmt::arg("real", precision_ == Precision::f32 ? "float" : "double"),
          fmt::arg("types", writer.types()), fmt::arg("name", kernel_name),
          fmt::arg("reals", std::max(plan_.reals, 1)), fmt::arg("tasks", writer.tasks()),
          fmt::arg("parts", join(writer.parts(), ",\n  "))),
      {}};
}

}  // namespace hugoniot::products
