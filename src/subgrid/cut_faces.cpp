#include "subgrid/cut_faces.hpp"

#include "case/sides.hpp"
#include "subgrid/merged_samples.hpp"

namespace hugoniot {
namespace {

/// Returns expressions for where each rule applies, and for its values there.
std::vector<Expression> side_expressions(const std::vector<BoundaryRule>& rules) {
  std::vector<Expression> all = where_rules_apply(rules);
  for (std::size_t n = 0; n < rules.size(); ++n) {
    for (const Expression& value : rules[n].state.values) {
      all.push_back(make_operation("?", {all[n], value, make_number(0)}));
    }
  }
  return all;
}

bool has_profile(const BoundaryRule& rule) {
  return std::ranges::any_of(rule.state.values,
                             [](const Expression& value) { return value->uses.space; });
}

/// The faces of a side on one level.
class SideLevel {
 public:
  SideLevel(const Case& spec, int side, int level)
      : has_profile_(std::ranges::any_of(spec.boundaries[side], has_profile)),
        block_(CellBlock::at_side(spec.domain, side, level)),
        sampler_(spec, side_expressions(spec.boundaries[side]),
                 {side_region(spec.domain, side, level).x, {0, HUGE_VAL}}, {}) {
    if (sampler_.axis_count() == 0 || !spec.scheme.discretises_equation) return;
    sampler_.seek_peaks(block_);
    sampler_.find_cuts(block_, cuts_);
  }

  bool is_cut() const { return !cuts_.empty(); }

  void append_to(CutList& list) {
    const int effort = sampler_.effort_for(static_cast<double>(cuts_.size()));
    for (const Cut& cut : cuts_) {
      const std::vector<Subsample> fine = sampler_.sample(cut, effort, has_profile_ ? effort : 1);
      list.add(cut, merged_samples(sampler_, cut, fine, has_profile_ ? 3 : 0));
    }
    // List the uncut neighbours too: a narrow jet needs the same flux there as on its cut faces.
    for (const Cut& face : neighbours()) list.add(face, {{{}, 1}});
  }

 private:
  std::vector<Cut> neighbours() const {
    const auto in_order = [](const Cut& one, const Cut& other) { return one.precedes(other); };
    std::set<Cut, decltype(in_order)> found;
    for (const Cut& cut : cuts_) {
      for (int side = 0; side < 6; ++side) {
        Cut next = cut;
        const int along = next.cell[side / 2] += outwards(side);
        if (along >= block_.first[side / 2] && along < block_.end[side / 2]) found.insert(next);
      }
    }
    for (const Cut& cut : cuts_) found.erase(cut);
    return {found.begin(), found.end()};
  }

  bool has_profile_;
  CellBlock block_;
  Subsampler sampler_;
  std::vector<Cut> cuts_;
};

}  // namespace

CutList find_cut_faces(const Case& spec, int side) {
  CutList list;
  for (int level = 0; level <= spec.domain.levels; ++level) {
    SideLevel(spec, side, level).append_to(list);
  }
  return list;
}

bool has_cut_faces(const Case& spec) {
  for (int side = 0; side < 2 * spec.domain.dim; ++side) {
    for (int level = 0; level <= spec.domain.levels; ++level) {
      if (SideLevel(spec, side, level).is_cut()) return true;
    }
  }
  return false;
}

}  // namespace hugoniot
