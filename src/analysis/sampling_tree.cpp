#include "analysis/sampling_tree.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/log.hpp"
#include "case/limits.hpp"
#include "case/zones.hpp"
#include "data/mosaic.hpp"
#include "kernels/core/mesh.hpp"

namespace hugoniot::analysis {
namespace {

/// Returns the level that is sampled everywhere, because it takes a fraction of a second or little
/// more than the coarsest mesh does.
int cheap_level(const Domain& domain) {
  const double samples = std::max(0x1p22 / domain.cell_count(), 16.0);
  return static_cast<int>(std::log2(samples)) / domain.dim;
}

/// Tells how fine the cells must be for the fields to be smooth from one to the next.
class Resolution {
 public:
  explicit Resolution(const Case& spec)
      : domain_(spec.domain), bounds_(spec, spec.equation.moving_fields()) {
    bounds_.read_rasters();
    bounds_.over(Region::of(domain_));
    for (int n = 0; const Tape::Instruction& instruction : bounds_.tape().instructions()) {
      bool reads_raster = instruction.node->kind == Node::Kind::raster;
      if (reads_raster) note_raster(bounds_.tape().table_of(*instruction.node));
      for (const int operand : std::span(instruction.operands).first(instruction.arity)) {
        reads_raster |= std::isinf(heights_[operand]);
      }
      heights_.push_back(reads_raster ? HUGE_VAL : bounds_.range(n).width());
      ++n;
    }
  }

  /// Returns the finest level if the region may hold a jump, or much of the whole variation of some
  /// term, as it does at a narrow peak. Otherwise only the rasters set the level.
  int level_in(const Region& region) {
    bounds_.over(region);
    for (int n = 0; n < std::ssize(heights_); ++n) {
      if (bounds_.may_jump(n) || bounds_.range(n).width() > 0.5 * heights_[n]) {
        return domain_.levels;
      }
    }
    const Rectangle box{{region.x[0].lower, region.x[1].lower},
                        {region.x[0].upper, region.x[1].upper}};
    int level = 0;
    for (const auto& [covered, own] : tiles_) {
      if (!covered.within(box).is_empty()) level = std::max(level, own);
    }
    return level;
  }

 private:
  /// A raster needs two cells between its nodes, or all levels if it jumps between them.
  void note_raster(const double* mosaic) {
    for (const MosaicView::TileView& tile : MosaicView(mosaic).tiles()) {
      int level = tile.is_stepwise ? domain_.levels : 0;
      for (int axis = 0; axis < domain_.dim; ++axis) {
        const std::span<const double> nodes = tile.axes[axis];
        if (nodes.size() < 2) continue;
        const double spacing =
            (nodes.back() - nodes.front()) / static_cast<double>(nodes.size() - 1);
        const double widest = domain_.width(axis, domain_.cells[axis] - 1);
        level =
            std::max(level, static_cast<int>(std::ceil(std::log2(2 * widest / spacing) - 1e-6)));
      }
      tiles_.emplace_back(tile.box, level);
    }
  }

  const Domain& domain_;
  Bounds bounds_;
  /// The width of each term's range over the domain. It is infinite if the term reads a raster.
  std::vector<double> heights_;
  /// Where each tile of a raster lies, and the level that it needs.
  std::vector<std::pair<Rectangle, int>> tiles_;
};

std::vector<Zone> zones_and_region(const Case& spec, const Refinement& rule) {
  std::vector<Zone> all = rule.zones;
  if (rule.region) all.push_back({rule.region, spec.domain.levels, {}});
  return all;
}

class TreeBuilder {
 public:
  TreeBuilder(const Case& spec, const Refinement& rule)
      : domain_(spec.domain),
        moves_(rule.moves),
        cheap_(cheap_level(domain_)),
        resolution_(spec),
        zones_(spec, zones_and_region(spec, rule)) {}

  /// Returns nothing if the tree would be too large.
  std::optional<std::vector<int>> build() && {
    const std::array counts{domain_.patches_along(0), domain_.patches_along(1),
                            domain_.patches_along(2)};
    const int roots = counts[0] * counts[1] * counts[2];
    tree_.resize(roots);
    most_entries_ += roots;
    for (int n = 0; n < roots; ++n) {
      fill(n, 0, {n % counts[0], n / counts[0] % counts[1], n / counts[0] / counts[1]});
    }
    if (tree_.size() > most_entries_ || samples_ > limits::field_samples) return {};
    announce(samples_);
    return std::move(tree_);
  }

  static void announce(double samples) {
    if (samples > 0x1p27) inform(fmt::format("sampling the fields at {:.2g} points", samples));
  }

 private:
  /// The initial mesh is sampled down to its own cells. Wherever else the mesh may be refined, the
  /// samples must resolve the fields.
  int wanted_level(int level, const std::array<int, 3>& position) {
    // The 2:1 balance spreads refinement by less than a patch.
    const int wanted =
        std::max(cheap_, zones_.lowest_in(region_of_patch(domain_, level, position, {}, 1)));
    if (!moves_) return wanted;
    const Region region = region_of_patch(domain_, level, position, {});
    const int needed = resolution_.level_in(region);
    if (needed <= wanted) return wanted;
    // The samples must not depend on the end time, which a restart may move.
    const Region ever = region_of_patch(domain_, level, position, all_times, 1);
    const int allowed = std::max(zones_.highest_in(ever), zones_.lowest_in(ever));
    return std::max(wanted, std::min(needed, allowed));
  }

  void fill(std::size_t entry, int level, const std::array<int, 3>& position) {
    if (tree_.size() > most_entries_) return;
    const int wanted = std::clamp(wanted_level(level, position), level, domain_.levels);
    // A few levels of samples cost less than the search among the children.
    if (wanted <= std::max(level + 4 / domain_.dim, cheap_)) {
      tree_[entry] = wanted;
      samples_ += std::ldexp(domain_.patch_cells(), domain_.dim * (wanted - level));
      return;
    }
    const std::size_t first = tree_.size();
    tree_[entry] = -static_cast<int>(first);
    tree_.resize(first + (1U << domain_.dim));
    for (int child = 0; child < 1 << domain_.dim; ++child) {
      std::array<int, 3> within{};
      for (int axis = 0; axis < 3; ++axis) {
        within[axis] = 2 * position[axis] + child_bit(child, axis);
      }
      fill(first + child, level + 1, within);
    }
  }

  const Domain& domain_;
  bool moves_;
  int cheap_;
  Resolution resolution_;
  Zones zones_;
  std::vector<int> tree_;
  std::size_t most_entries_ = 1 << 21;
  double samples_ = 0;
};

}  // namespace

std::vector<int> sampling_tree(const Case& spec) {
  const Domain& domain = spec.domain;
  const auto varies = [](const Expression& field) { return field->uses.space; };
  if (!spec.refinement || spec.scheme.has_point_values || domain.levels <= cheap_level(domain) ||
      std::ranges::none_of(spec.equation.moving_fields(), varies)) {
    return {};
  }
  if (auto tree = TreeBuilder(spec, *spec.refinement).build()) return std::move(*tree);
  const double finest = std::ldexp(domain.cell_count(), domain.dim * domain.levels);
  if (finest > limits::field_samples) {
    fail<InputError>(
        "{}: the fields jump or vary so finely that they would be sampled at over {:.2g} points; "
        "take fewer levels, or limit them with the max_level of a refinement.zone",
        spec.refinement->levels_origin, limits::field_samples);
  }
  TreeBuilder::announce(finest);
  return {};
}

}  // namespace hugoniot::analysis
