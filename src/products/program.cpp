// Writes a plan as the types that `kernels/products/steps.hpp` takes. No name from the formula
// reaches the generated text, only numbers.
#include <fmt/format.h>

#include "products/chain.hpp"

namespace hugoniot::products {
namespace {

constexpr const char* program_text = R"(#include "kernels/products/{header}.hpp"
namespace hugoniot::products::program {{
using Real = {real};
{steps}
HUGONIOT_KERNEL({name}, Fused<{work_group}<Real, {reals}, {tasks}>,
  {parts}>)
}}
)";

/// The most rows of a product with a known factor whose sums stay in registers at once.
constexpr int rows_together = 20;

class ProgramWriter {
 public:
  ProgramWriter(const Recipe& recipe, bool has_vectors)
      : recipe_(recipe), plan_(recipe.plan()), has_vectors_(has_vectors) {}

  std::string step_type(int number) const {
    const Step& step = plan_.steps[number];
    Names scalars(most_scalars, place({}, 0, 0));
    std::ranges::transform(step.scalars, scalars.begin(),
                           [this](View scalar) { return place(scalar, 0, 0); });
    const auto [rows, columns] = step.part;
    const int k = step.depth.first;
    return fmt::format(
        "struct Step{} {{\n  static constexpr Term term{{{}, {}, {}, {}, {}, {}, {:a}, {{{}}}, {}, "
        "{}}};\n{}}};\n",
        number, rows.size(), columns.size(), step.depth.size(),
        place(step.to, rows.first, columns.first),
        place(step.left, rows.first, step.kind == Step::Kind::scale ? columns.first : k),
        place(step.right, k, columns.first), step.factor, join(scalars), step.adds, step.waits,
        step.kind == Step::Kind::multiply         ? mask(step)
        : step.kind == Step::Kind::multiply_known ? known_product(step)
                                                  : "");
  }

  Names parts() const {
    constexpr std::array kinds{"Scale", "Multiply", "MultiplyKnown"};
    Names all;
    for (const Tensor& tensor : plan_.tensors) {
      if (tensor.is_loaded && tensor.kept.size() > 0) {
        all.push_back("Load<" + transfer(tensor) + ">");
      }
    }
    all.emplace_back("FinishLoads");
    for (int number = 0; const Step& step : plan_.steps) {
      all.push_back(fmt::format("{}<Step{}>", kinds[static_cast<int>(step.kind)], number++));
    }
    for (const Tensor& tensor : plan_.tensors) {
      if (tensor.is_stored) all.push_back("Store<" + transfer(tensor) + ">");
    }
    return all;
  }

  /// Returns the tasks of a batch. A known factor wants one for each column, and other steps adapt.
  int tasks() const {
    int most = 0;
    for (const Step& step : plan_.steps) {
      if (step.kind == Step::Kind::multiply_known) most = std::max(most, step.part.columns.size());
    }
    return most == 0 ? 16 : std::clamp(most, 8, 32);
  }

 private:
  int operand_of(const Tensor& tensor) const { return find_name(recipe_.operands(), tensor.name); }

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

  std::string known_product(const Step& step) const {
    const Range rows = step.part.rows;
    const int groups = divide_up(rows.size(), rows_together);
    std::string body;
    Names table;
    for (int n = 0; n < groups; ++n) {
      body += known_rows(
          step,
          {rows.first + rows.size() * n / groups, rows.first + rows.size() * (n + 1) / groups},
          table);
    }
    if (!table.empty()) {
      body = fmt::format(
          "    static const Real table[]{{{}}};\n    const Real* known = "
          "WorkGroup::hidden(table);\n{}",
          join(table), body);
    }
    return fmt::format(
        "  template <class WorkGroup>\n  static void apply(const auto& right, const auto& put) {{\n"
        "    typename WorkGroup::Value x;\n{}  }}\n",
        body);
  }

  std::string known_rows(const Step& step, Range rows, Names& table) const {
    std::string text;
    std::vector<bool> has_begun(rows.end);
    for (int k = step.depth.first; k < step.depth.end; ++k) {
      if (step.counted.count({rows, {k, k + 1}}) == 0) continue;
      text += fmt::format("    x = right({});\n", k - step.depth.first);
      for (int i = rows.first; i < rows.end; ++i) {
        if (!step.counted.has(i, k)) continue;
        text += fmt::format(
            fmt::runtime(has_begun[i] ? "    s{0} = WorkGroup::multiply_add({1}, x, s{0});\n"
                                      : "    auto s{0} = {1} * x;\n"),
            i, spelt(known_entry(step.known, i, k), table));
        has_begun[i] = true;
      }
    }
    for (int i = rows.first; i < rows.end; ++i) {
      const std::string sum = has_begun[i] ? fmt::format("s{}", i) : "typename WorkGroup::Value{}";
      if (has_begun[i] || !step.adds) {
        text += fmt::format("    put({}, {});\n", i - step.part.rows.first, sum);
      }
    }
    return text;
  }

  /// Returns the code for a known entry: a literal on a GPU, and on a CPU a read from a table that
  /// is sorted by use.
  std::string spelt(double entry, Names& table) const {
    std::string literal = fmt::format("Real({:a})", entry);
    if (!has_vectors_) return literal;
    table.push_back(std::move(literal));
    return fmt::format("known[{}]", table.size() - 1);
  }

  double known_entry(View view, int row, int column) const {
    const Tensor& tensor = plan_.tensors[view.tensor];
    if (view.is_transposed) std::swap(row, column);
    return tensor.values[row + tensor.pattern.rows() * column];
  }

  const Recipe& recipe_;
  const Plan& plan_;
  bool has_vectors_;
};

}  // namespace

Program Recipe::program() const {
  const bool has_vectors = traversal_ == Traversal::vector_loops;
  const ProgramWriter writer(*this, has_vectors);
  std::string steps;
  for (int number = 0; number < std::ssize(plan_.steps); ++number) {
    steps += writer.step_type(number);
  }
  return {fmt::format(
              program_text, fmt::arg("header", has_vectors ? "vector_workers" : "group_workers"),
              fmt::arg("work_group", has_vectors ? "VectorWorkers" : "GroupWorkers"),
              fmt::arg("real", precision_ == Precision::f32 ? "float" : "double"),
              fmt::arg("steps", steps), fmt::arg("name", kernel_name),
              fmt::arg("reals", std::max(plan_.reals, 1)), fmt::arg("tasks", writer.tasks()),
              fmt::arg("parts", join(writer.parts(), ",\n  "))),
          {}};
}

}  // namespace hugoniot::products
