#include "products/plan.hpp"

#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/sorting.hpp"

namespace hugoniot::products {
namespace {

/// The most columns of a step, so that a task's sums fit its registers.
constexpr int widest_step = 12;
/// The most entries in a column of A for which K X A is one step.
constexpr int most_sources = 4;

Tensor operand_tensor(const std::string& name, const Matrix& matrix) {
  const auto has = [&](int i, int j) {
    const int n = i + matrix.rows * j;
    return (matrix.nonzero.empty() || matrix.nonzero[n]) &&
           (matrix.values.empty() || matrix.values[n] != 0);
  };
  const Place::Kind kind = matrix.access == Access::constant ? Place::constant
                           : matrix.access == Access::number ? Place::number
                                                             : Place::local;
  return {name, {matrix.rows, matrix.columns, has}, kind, matrix.values, kind == Place::local};
}

/// The cheapest way to bracket a product.
struct Bracketing {
  Pattern pattern;
  double work = 0;
  /// The number of factors in the left bracket.
  int split = 0;

  static Bracketing of(std::span<const Pattern> factors) {
    Bracketing best{factors[0], factors.size() > 1 ? HUGE_VAL : 0};
    for (int split = 1; split < std::ssize(factors); ++split) {
      const Bracketing left = of(factors.first(split));
      const Bracketing right = of(factors.subspan(split));
      const double work = left.work + right.work + left.pattern.work_times(right.pattern);
      if (work < best.work) best = {left.pattern.times(right.pattern), work, split};
    }
    return best;
  }
};

class Planner {
 public:
  Planner(const Matrices& matrices, Units units) : matrices_(matrices), plan_{units} {
    for (const auto& [name, matrix] : matrices) current_[name] = add(operand_tensor(name, matrix));
  }

  void add(const Statement& statement) {
    statement_ = &statement;
    std::vector<Product> terms;
    terms.reserve(statement.summands.size());
    for (const Summand& summand : statement.summands) terms.push_back(resolve(summand));
    const Rectangle whole = shape_of_target(terms);
    const auto size = [&](const Product& term) { return pattern_of(term, whole).bounds().size(); };
    std::erase_if(terms, [&](const Product& term) { return term.factor == 0 || size(term) == 0; });
    // The largest term goes first. If it covers the others, the target need not be cleared.
    sort_stably(terms, [&](const Product& term) { return -size(term); });
    View to = scale_in_place(terms);
    if (!to.exists()) to = begin_tensor(whole);
    for (const Product& term : terms) add_term(to, term);
    current_[statement.target] = to.tensor;
    assigned_.insert(statement.target);
    unread_[statement.target] = &statement;
  }

  Plan finish() && {
    for (const auto& [name, statement] : unread_) {
      if (matrices_.contains(name)) continue;
      reject(*statement, name + " is neither among the matrices nor used later");
    }
    for (const std::string& name : assigned_) {
      if (!matrices_.contains(name)) continue;
      Tensor& result = plan_.tensors[current_[name]];
      result.name = name;
      result.is_stored = true;
      result.kept = result.pattern.whole();
    }
    settle_clearing();
    join_sums();
    return std::move(plan_);
  }

 private:
  struct Product {
    double factor = 1;
    std::vector<View> scalars{};
    std::vector<View> matrices{};
  };

  int add(Tensor tensor) {
    plan_.tensors.push_back(std::move(tensor));
    return static_cast<int>(plan_.tensors.size()) - 1;
  }

  Pattern pattern_of(View view) const {
    const Pattern& pattern = plan_.tensors[view.tensor].pattern;
    return view.is_transposed ? pattern.transposed() : pattern;
  }

  Bracketing bracket(std::span<const View> matrices) const {
    std::vector<Pattern> patterns;
    for (const View view : matrices) patterns.push_back(pattern_of(view));
    return Bracketing::of(patterns);
  }

  Pattern pattern_of(const Product& term, const Rectangle& whole) const {
    return term.matrices.empty() ? Pattern::uniform(whole.rows.end, whole.columns.end, true)
                                 : bracket(term.matrices).pattern;
  }

  View find(const Factor& factor) {
    const auto found = current_.find(factor.name);
    if (found == current_.end()) {
      Names names;
      for (const auto& [name, tensor] : current_) names.push_back(name);
      reject(*statement_,
             fmt::format("there is no {}; {}", factor.name, suggest(factor.name, names)));
    }
    unread_.erase(factor.name);
    return {found->second, factor.is_transposed};
  }

  Product resolve(const Summand& summand) {
    constexpr int most_factors = 8;
    if (summand.scalars.size() > most_scalars || summand.matrices.size() > most_factors) {
      reject(*statement_, fmt::format("a term may have {} named scalars and {} matrices",
                                      most_scalars, most_factors));
    }
    if (!std::isfinite(summand.number)) reject(*statement_, "its numbers overflow");
    Product term{summand.number};
    for (const std::string& name : summand.scalars) {
      const Pattern pattern = pattern_of(term.scalars.emplace_back(find({name})));
      if (pattern.whole().size() != 1) {
        reject(*statement_, name + " is a matrix, and needs indices");
      }
      if (pattern.count() == 0) term.factor = 0;
    }
    for (int depth = 0; const Factor& factor : summand.matrices) {
      const Pattern pattern = pattern_of(term.matrices.emplace_back(find(factor)));
      if (depth > 0 && pattern.rows() != depth) {
        reject(*statement_, fmt::format("an index of {} runs to {}, but to {} in another factor",
                                        factor.name, pattern.rows(), depth));
      }
      depth = pattern.columns();
    }
    return term;
  }

  Rectangle shape_of_target(const std::vector<Product>& terms) const {
    const std::string& name = statement_->target;
    Rectangle shape;
    if (const auto found = current_.find(name); found != current_.end()) {
      const Tensor& old = plan_.tensors[found->second];
      if (old.kind != Place::local) {
        reject(*statement_, name + " is the same for all batches, so it cannot be written");
      }
      shape = old.pattern.whole();
    }
    for (const Product& term : terms) {
      if (term.matrices.empty()) continue;
      const Rectangle own = bracket(term.matrices).pattern.whole();
      if (shape.size() > 0 && own != shape) {
        reject(*statement_,
               fmt::format("{} is {} x {}, but a term is {} x {}", name, shape.rows.end,
                           shape.columns.end, own.rows.end, own.columns.end));
      }
      shape = own;
    }
    if (shape.size() == 0) {
      reject(*statement_, name + " is not among the matrices, and no term gives its shape");
    }
    return shape;
  }

  /// Updates the target in place if its old value occurs only as a term by itself, and removes that
  /// term. Otherwise returns an empty view.
  View scale_in_place(std::vector<Product>& terms) {
    const auto old = current_.find(statement_->target);
    const auto is_old = [&](View view) {
      return old != current_.end() && view.tensor == old->second;
    };
    const auto uses_old = [&](const Product& term) {
      return std::ranges::any_of(term.matrices, is_old) ||
             std::ranges::any_of(term.scalars, is_old);
    };
    if (std::ranges::count_if(terms, uses_old) != 1) return {};
    const auto position = std::ranges::find_if(terms, uses_old);
    const Product term = *position;  // NOLINT(performance-unnecessary-copy-initialization): erased
    if (term.matrices.size() != 1 || term.matrices[0].is_transposed ||
        std::ranges::any_of(term.scalars, is_old)) {
      return {};
    }
    terms.erase(position);
    const View to = term.matrices[0];
    const Pattern pattern = pattern_of(to);
    keep(to, pattern.bounds());
    if (term.factor == 1 && term.scalars.empty()) return to;
    plan_.nonzero_flops += pattern.count();
    add_in_columns({.to = to,
                    .left = to,
                    .factor = term.factor,
                    .scalars = term.scalars,
                    .part = pattern.bounds(),
                    .adds = false});
    return to;
  }

  /// Adds a tensor of zeros. Whether a step must clear it is settled at the end.
  View begin_tensor(const Rectangle& whole) {
    return {add({"", Pattern::uniform(whole.rows.end, whole.columns.end, false)})};
  }

  /// Returns a temporary that holds the product, or the matrix itself if there is only one.
  View evaluate(std::span<const View> matrices) {
    if (matrices.size() == 1) return matrices[0];
    const View to = begin_tensor(bracket(matrices).pattern.whole());
    add_term(to, {.matrices = {matrices.begin(), matrices.end()}});
    return to;
  }

  void add_term(View to, const Product& term) {
    const Pattern before = pattern_of(to);
    const Pattern added = pattern_of(term, before.whole());
    Step step{.to = to, .factor = term.factor, .scalars = term.scalars, .part = added.bounds()};
    const std::span matrices(term.matrices);
    if (std::optional<Step> fused = as_one_step(step, matrices)) {
      plan_.nonzero_flops += 2 * bracket(matrices).work;
      step = *std::move(fused);
    } else if (matrices.size() > 1) {
      const int split = bracket(matrices).split;
      step.left = evaluate(matrices.first(split));
      step.right = evaluate(matrices.subspan(split));
      plan_.nonzero_flops += 2 * pattern_of(step.left).work_times(pattern_of(step.right));
      step = best_product(step);
    } else if (!matrices.empty()) {
      step.left = matrices[0];
      plan_.nonzero_flops += added.count() * (before.count() > 0 ? 2 : 1);
    }
    keep(to, added.bounds());
    plan_.tensors[to.tensor].pattern = before.plus(added);
    add_in_columns(step);
    first_terms_.try_emplace(to.tensor, FirstTerm{added.bounds(), plan_.steps.size()});
  }

  /// Returns the step for K X A on a GPU, if K is known and each column of A has few entries. A
  /// task then forms its column of X A entry by entry, and no partial product goes through memory.
  std::optional<Step> as_one_step(Step step, std::span<const View> matrices) const {
    if (plan_.units == Units::vectors || matrices.size() != 3) return {};
    const Pattern left = pattern_of(matrices[1]);
    const Pattern right = pattern_of(matrices[2]);
    const Rectangle used{left.bounds().columns.within(right.bounds().rows), step.part.columns};
    if (std::max(right.rows(), right.columns()) > widest_step) return {};
    if (right.fullest_column(used) > most_sources) return {};
    if (!use_known(step, matrices[0], left.times(right))) return {};
    step.left = matrices[1];
    step.right = matrices[2];
    step.sources = right.padded_columns(used);
    return step;
  }

  /// Writes the matrix into the step's code, if it is known and that pays.
  bool use_known(Step& step, View matrix, const Pattern& right) const {
    if (plan_.tensors[matrix.tensor].values.empty()) return false;
    const Pattern left = pattern_of(matrix);
    const Range depth = left.bounds().columns.within(right.bounds().rows);
    const Pattern counted = left.transposed().reached_by(right.transposed()).transposed();
    const Rectangle used{step.part.rows, depth};
    // Unrolling a large dense factor entry by entry would only crowd the instruction cache.
    const bool is_large = used.size() > 64 && plan_.units != Units::tensor_cores;
    if (is_large && 4 * counted.count(used) > 3 * used.size()) return false;
    step.kind = Step::Kind::multiply_known;
    step.known = matrix;
    step.left = {};
    step.depth = depth;
    step.counted = counted;
    return true;
  }

  /// Returns the product or its transpose, whichever needs fewer flops, or else has more rows.
  Step best_product(const Step& step) const {
    Step transposed = step;
    transposed.to = step.to.transposed();
    transposed.left = step.right.transposed();
    transposed.right = step.left.transposed();
    transposed.part = step.part.transposed();
    const auto cost = [](const Step& way) { return std::pair(way.flops(), -way.part.rows.size()); };
    return std::ranges::min(with_kind(step), with_kind(transposed), {}, cost);
  }

  Step with_kind(Step step) const {
    const Pattern left = pattern_of(step.left);
    const Pattern right = pattern_of(step.right);
    if (use_known(step, step.left, right)) return step;
    step.kind = Step::Kind::multiply;
    step.depth = left.bounds().columns.within(right.bounds().rows);
    step.counted = right.reached_by(left);
    return step;
  }

  void add_in_columns(Step step) {
    for (const View input : step.inputs()) keep(input, pattern_of(input).bounds());
    const Range all = step.part.columns;
    const int pieces =
        step.kind == Step::Kind::multiply_known ? 1 : divide_up(all.size(), widest_step);
    for (int n = 0; n < pieces; ++n) {
      step.part.columns = {all.first + all.size() * n / pieces,
                           all.first + all.size() * (n + 1) / pieces};
      plan_.steps.push_back(step);
    }
  }

  void keep(View view, const Rectangle& part) {
    Rectangle& kept = plan_.tensors[view.tensor].kept;
    kept = kept.around(view.is_transposed ? part.transposed() : part);
  }

  /// Adds a step that clears each new tensor, unless its first term covers it.
  void settle_clearing() {
    const std::vector<Step> steps = std::exchange(plan_.steps, {});
    std::vector<bool> has_begun(plan_.tensors.size());
    const auto begin = [&](int number) {
      const Tensor& tensor = plan_.tensors[number];
      if (!has_begun[number] && !tensor.is_loaded && tensor.kind == Place::local) {
        add_in_columns({.to = {number}, .factor = 0, .part = tensor.kept, .adds = false});
      }
      has_begun[number] = true;
    };
    for (std::size_t n = 0; n < steps.size(); ++n) {
      Step step = steps[n];
      const int number = step.to.tensor;
      const Tensor& tensor = plan_.tensors[number];
      if (!tensor.is_loaded && n < first_terms_[number].end &&
          first_terms_[number].part == tensor.kept) {
        step.adds = false;
        has_begun[number] = true;
      }
      begin(number);
      plan_.steps.push_back(step);
    }
    for (int number = 0; number < std::ssize(plan_.tensors); ++number) begin(number);
  }

  /// Lets consecutive products with known factors share their sums.
  void join_sums() {
    for (std::size_t n = 1; n < plan_.steps.size(); ++n) {
      Step& first = plan_.steps[n - 1];
      const Step& next = plan_.steps[n];
      first.continues = first.known.exists() && next.known.exists() && next.adds &&
                        first.to == next.to && first.part.columns == next.part.columns;
    }
  }

  struct FirstTerm {
    Rectangle part;
    /// The index that follows the term's last step.
    std::size_t end;
  };

  const Matrices& matrices_;
  const Statement* statement_ = nullptr;
  Plan plan_;
  /// The tensor that each name currently stands for.
  std::map<std::string, int> current_;
  std::set<std::string> assigned_;
  std::map<std::string, const Statement*> unread_;
  std::map<int, FirstTerm> first_terms_;
};

}  // namespace

double Step::flops() const {
  if (kind == Kind::scale) return left.exists() ? part.size() * (adds ? 2 : 1) : 0;
  if (kind == Kind::multiply) return 2.0 * part.rows.size() * counted.count({depth, part.columns});
  const double forming =
      sources.empty() ? 0 : depth.size() * static_cast<double>(sources[0].size());
  return 2 * part.columns.size() * (forming + counted.count({part.rows, depth}));
}

std::vector<Range> Plan::sums() const {
  std::vector<Range> found;
  for (int first = 0, n = 0; n < std::ssize(steps); ++n) {
    if (!steps[n].continues) found.push_back({std::exchange(first, n + 1), n + 1});
  }
  return found;
}

double Plan::executed_flops() const {
  double sum = 0;
  for (const Step& step : steps) sum += step.flops();
  return sum;
}

Plan make_plan(const std::vector<Statement>& statements, const Matrices& matrices, Units units) {
  Planner planner(matrices, units);
  for (const Statement& statement : statements) planner.add(statement);
  return std::move(planner).finish();
}

}  // namespace hugoniot::products
