#include "subgrid/cut_sources.hpp"

#include "base/error.hpp"
#include "subgrid/merged_samples.hpp"

namespace hugoniot {
namespace {

/// The most cut cells on a level for an ordinary source. Beyond that, cell centres are accurate
/// enough, unless the source is a thin sheet, which they could miss altogether.
constexpr std::size_t longest_rim = 1 << 14;
/// The most cut cells of such a sheet: in all, and with samples of their own.
constexpr std::size_t most_cuts = 1 << 22;
constexpr double most_unlike_cuts = 1 << 18;

/// Collects the summands that vary in space. Returns false if one of them depends on the unknowns.
bool find_placed_terms(const Expression& term, std::set<Expression>& seen,
                       std::vector<Expression>& placed) {
  if (!term->uses.space || !seen.insert(term).second) return true;
  if (!term->uses.unknowns) {
    placed.push_back(term);
    return true;
  }
  const std::string_view name = term->operation->name;
  return (name == "+" || name == "-" || name == "unary -") &&
         std::ranges::all_of(term->operands, [&](const Expression& each) {
           return find_placed_terms(each, seen, placed);
         });
}

/// Whether a term is much the same a few cells to either side of the cell, along every axis.
bool is_thin_at(Bounds& term, const Region& cell, int dim) {
  const double height = term.over(cell).width();
  for (int axis = 0; axis < dim; ++axis) {
    Point<3> shift{};
    shift[axis] = 4;
    const Range above = term.over(part_of(cell, shift));
    const Range below = term.over(part_of(cell, -1.0 * shift));
    const double step = std::abs(above.upper - below.upper) + std::abs(above.lower - below.lower);
    if (step >= 0.1 * height) return false;
  }
  return true;
}

bool is_sheet(const Case& spec, const Expression& term, const Subsampler& sampler,
              const std::vector<Cut>& cuts) {
  constexpr std::size_t probes = 63;
  Bounds bounds(spec, {term});
  std::size_t thin = 0;
  for (std::size_t n = 0; n < probes; ++n) {
    thin += is_thin_at(bounds, sampler.region_of(cuts[n * cuts.size() / probes]), spec.domain.dim)
                ? 1
                : 0;
  }
  return 2 * thin > probes;
}

std::vector<Cut> cuts_of(const Case& spec, const std::vector<Expression>& placed,
                         Subsampler& sampler, int level) {
  const CellBlock all = CellBlock::whole(spec.domain, level);
  std::vector<Cut> cuts;
  sampler.seek_peaks(all);
  sampler.find_cuts(all, cuts, longest_rim);
  if (cuts.size() < longest_rim) return cuts;
  const auto is_thin = [&](const Expression& term) { return is_sheet(spec, term, sampler, cuts); };
  if (std::ranges::none_of(placed, is_thin)) return {};
  const double alike = 1 / count_unlike(spec.domain, 1, sampler.features().axes());
  const auto most = std::min(most_cuts, static_cast<std::size_t>(alike * most_unlike_cuts));
  cuts.clear();
  sampler.find_cuts(all, cuts, most);
  if (cuts.size() < most) return cuts;
  fail<InputError>(
      "{}: the source is a sheet that cuts too many cells to average; make it 8 cells thick",
      spec.equation.origin);
}

/// Calls `visit(sampler, cuts)` for each level that has cuts, until it returns false.
void for_cut_levels(const Case& spec, const auto& visit) {
  const std::vector<Expression> placed = averaged_terms(spec);
  if (placed.empty()) return;
  for (int level = 0; level <= spec.domain.levels; ++level) {
    Subsampler sampler(spec, placed, {Region::of(spec.domain).x, {0, HUGE_VAL}},
                       spec.equation.fields);
    const std::vector<Cut> cuts = cuts_of(spec, placed, sampler, level);
    if (!cuts.empty() && !visit(sampler, cuts)) return;
  }
}

}  // namespace

std::vector<Expression> averaged_terms(const Case& spec) {
  std::set<Expression> seen;
  std::vector<Expression> placed;
  const auto is_apart = [&](const Expression& term) {
    return find_placed_terms(term, seen, placed);
  };
  return std::ranges::all_of(spec.equation.source, is_apart) ? placed : std::vector<Expression>{};
}

CutList find_cut_sources(const Case& spec) {
  CutList list;
  for_cut_levels(spec, [&](Subsampler& sampler, const std::vector<Cut>& cuts) {
    // Use fewer samples than for [initial], since every stage reads them.
    const unsigned axes = sampler.features().axes();
    const int effort =
        sampler.effort_for(8 * count_unlike(spec.domain, static_cast<double>(cuts.size()), axes));
    add_cuts(list, cuts, axes, [&](const Cut& cut) {
      return merged_samples(sampler, cut, sampler.sample(cut, effort, effort), 1);
    });
    return true;
  });
  return list;
}

bool has_cut_sources(const Case& spec) {
  bool found = false;
  for_cut_levels(spec, [&](const Subsampler&, const std::vector<Cut>&) {
    found = true;
    return false;
  });
  return found;
}

}  // namespace hugoniot
