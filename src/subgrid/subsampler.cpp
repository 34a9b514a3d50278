#include "subgrid/subsampler.hpp"

#include <bit>
#include <numeric>
#include <utility>

#include "mesh/forest/mesh.hpp"

namespace hugoniot {
namespace {

/// A jump this close to a face, in cells, lies on it.
constexpr double face_margin = 0x1p-20;
/// The tail of a peak ends where a cell sees only this fraction of the peak's height.
constexpr double negligible_change = 1e-4;
constexpr int deepest_split = 20;

Position finest_spacings(const Domain& domain) {
  return {domain.finest_spacing(0), domain.finest_spacing(1), domain.finest_spacing(2)};
}

/// Returns a hashed offset from -1/2 to 1/2, with few bits so that mirrored points stay exact.
double scatter(double own, double others) {
  Bits bits = std::bit_cast<Bits>(own) ^ std::rotl(std::bit_cast<Bits>(others), 29);
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 31U) * 0x9e3779b97f4a7c15U;
  return (static_cast<double>(bits >> 57U) + 0.5) / 128 - 0.5;
}

/// Bisects the rough parts of a cell, all to the same depth.
class CellSplitter {
 public:
  CellSplitter(Features& features, const Region& cell)
      : features_(features), cell_(cell), children_(1 << std::popcount(features.axes())) {
    open_.push_back({{}, features.over(cell)});
  }

  std::vector<Subsample> run(int effort, int least) {
    while (next_count() <= least) split(true);
    double limit = negligible_change;
    for (close(limit); !open_.empty() && width_ > power_of_two(-deepest_split); close(limit)) {
      if (next_count() <= 2 * effort) {
        split(true);
      } else if (limit < 1 && std::ranges::any_of(open_, is_smooth)) {
        // Spend the limited effort on the steeper parts.
        limit *= 4;
      } else {
        split(false);
        break;
      }
    }
    for (const Piece& piece : open_) emit(piece);
    return samples_;
  }

 private:
  struct Piece {
    Point<3> centre;
    Features::Roughness roughness;
  };

  static bool is_smooth(const Piece& piece) { return !piece.roughness.jumps; }
  bool splits(int axis) const { return (features_.axes() >> axis & 1U) != 0; }
  Index next_count() const { return std::ssize(open_) * children_; }

  /// Bisects all open parts. Unless `looks` is set, they inherit their parent's roughness.
  void split(bool looks) {
    width_ /= 2;
    weight_ /= children_;
    Point<3> reach{};
    for (int axis = 0; axis < 3; ++axis) {
      reach[axis] = splits(axis) ? width_ / 2 * (1 - face_margin) : 0.5;
    }
    for (const Piece& parent : std::exchange(open_, {})) {
      for (unsigned child = 0; child < 8; ++child) {
        if ((child & ~features_.axes()) != 0) continue;
        Piece& piece = open_.emplace_back(parent);
        for (int axis = 0; axis < 3; ++axis) {
          if (splits(axis)) piece.centre[axis] += ((child >> axis & 1U) - 0.5) * width_;
        }
        if (looks) piece.roughness = features_.over(part_of(cell_, piece.centre, reach));
      }
    }
  }

  /// Emits the parts that are smooth enough. A cell is split at least once.
  void close(double limit) {
    std::erase_if(open_, [&](const Piece& piece) {
      if (width_ == 1 || piece.roughness.exceeds(limit)) return false;
      emit(piece);
      return true;
    });
  }

  /// Adds a part's sample. At a jump it is jittered, since a lattice would make the same error all
  /// along a flat jump.
  void emit(const Piece& piece) {
    const Point<3>& centre = piece.centre;
    Subsample& sample = samples_.emplace_back(Subsample{centre, weight_});
    for (int axis = 0; axis < 3 && piece.roughness.jumps; ++axis) {
      if (!splits(axis)) continue;
      const double others = std::abs(centre[(axis + 1) % 3]) + std::abs(centre[(axis + 2) % 3]);
      sample.shift[axis] +=
          std::copysign(width_, centre[axis]) * scatter(std::abs(centre[axis]), others);
    }
  }

  Features& features_;
  Region cell_;
  int children_;
  /// The width and the weight of each open part.
  double width_ = 1;
  double weight_ = 1;
  std::vector<Piece> open_;
  std::vector<Subsample> samples_;
};

}  // namespace

CellBlock CellBlock::whole(const Domain& domain, int level) {
  CellBlock block{{}, {1, 1, 1}, level};
  for (int axis = 0; axis < domain.dim; ++axis) block.end[axis] = domain.cells[axis] << level;
  return block;
}

CellBlock CellBlock::at_side(const Domain& domain, int side, int level) {
  CellBlock block = whole(domain, level);
  block.first[side / 2] = side % 2 * (block.end[side / 2] - 1);
  block.end[side / 2] = block.first[side / 2] + 1;
  return block;
}

void add_cuts(CutList& list, const std::vector<Cut>& cuts, unsigned axes,
              const std::function<std::vector<Subsample>(const Cut& first)>& make) {
  std::map<Cut, Cut, decltype(std::mem_fn(&Cut::precedes))> known(std::mem_fn(&Cut::precedes));
  for (const Cut& cut : cuts) {
    Cut first = cut;
    for (int axis = 0; axis < 3; ++axis) first.cell[axis] *= static_cast<int>(axes >> axis & 1U);
    const auto [entry, is_new] = known.try_emplace(first);
    if (is_new) {
      const std::vector<Subsample> samples = make(first);
      if (!samples.empty()) entry->second = list.add(cut, samples);
    } else if (entry->second.count > 0) {
      list.add_like(cut, entry->second);
    }
  }
}

double count_unlike(const Domain& domain, double cuts, unsigned axes) {
  for (int axis = 0; axis < domain.dim; ++axis) {
    if ((axes >> axis & 1U) == 0) cuts /= domain.cells[axis];
  }
  return cuts;
}

Region part_of(Region cell, const Point<3>& centre, const Point<3>& reach) {
  for (int axis = 0; axis < 3; ++axis) {
    const double middle = std::midpoint(cell.x[axis].lower, cell.x[axis].upper);
    const double width = cell.x[axis].width();
    cell.x[axis] = {middle + (centre[axis] - reach[axis]) * width,
                    middle + (centre[axis] + reach[axis]) * width};
  }
  return cell;
}

Subsampler::Subsampler(const Case& spec, const std::vector<Expression>& expressions,
                       const Region& whole, const std::vector<Expression>& fields)
    : whole_(whole),
      grid_(grid_of(spec.domain)),
      dim_(spec.domain.dim),
      nodes_(spec.domain.nodes),
      features_(spec, expressions, whole, finest_spacings(spec.domain), fields) {}

int Subsampler::axis_count() const { return std::popcount(features_.axes()); }

double Subsampler::face(int axis, int cell, int level) const {
  const int node = cell % nodes_.size;
  return grid_.coordinate(axis, cell - node + nodes_.size * (nodes_.border[node] + 0.5), level);
}

Region Subsampler::region_of(const CellBlock& block) const {
  Region region = whole_;
  for (int axis = 0; axis < dim_; ++axis) {
    if (whole_.x[axis].is_point()) continue;
    region.x[axis] = {face(axis, block.first[axis], block.level),
                      face(axis, block.end[axis], block.level)};
  }
  return region;
}

Region Subsampler::region_of(const Cut& cut) const {
  return region_of(CellBlock{cut.cell, cut.cell + Coordinates{1, 1, 1}, cut.level});
}

void Subsampler::search(const CellBlock& block, const auto& looks_into) {
  const Coordinates size = block.end - block.first;
  const int axis = static_cast<int>(std::ranges::max_element(size.values) - size.values);
  Region inside = region_of(block);
  for (int each = 0; each < dim_; ++each) {
    if (inside.x[each].is_point()) continue;
    const double margin = face_margin * grid_.spacing[each] * power_of_two(-block.level);
    inside.x[each] = {inside.x[each].lower + margin, inside.x[each].upper - margin};
  }
  if (!looks_into(inside, size[axis] == 1 ? &block.first : nullptr) || size[axis] == 1) return;
  CellBlock lower = block;
  CellBlock upper = block;
  lower.end[axis] = upper.first[axis] = block.first[axis] + size[axis] / 2;
  search(lower, looks_into);
  search(upper, looks_into);
}

void Subsampler::seek_peaks(const CellBlock& block) {
  search(block, [&](const Region& region, const Coordinates* cell) {
    return features_.finds_peak(region, cell != nullptr);
  });
}

void Subsampler::find_cuts(const CellBlock& block, std::vector<Cut>& cuts, std::size_t most) {
  search(block, [&](const Region& region, const Coordinates* cell) {
    const bool is_rough = cuts.size() < most && features_.over(region).exceeds(negligible_change);
    if (is_rough && cell != nullptr) cuts.push_back({block.level, *cell, 0, 0});
    return is_rough;
  });
}

/// The errors of scattered samples cancel, so a feature that cuts many cells needs few in each.
int Subsampler::effort_for(double cuts) const {
  constexpr double in_all = 1 << 15;
  // With the least effort in 3D, a cell gets eight samples and no further bounds.
  const double least = cuts > 4 * in_all ? 3 : 4;
  return static_cast<int>(std::clamp(in_all / cuts, least, power_of_two(4 + 3 * axis_count())));
}

std::vector<Subsample> Subsampler::sample(const Cut& cut, int effort, int least) {
  return CellSplitter(features_, region_of(cut)).run(effort, least);
}

void Subsampler::refer_to_node(const Cut& cut, std::span<Subsample> samples) const {
  for (int axis = 0; axis < dim_ && nodes_.size > 1; ++axis) {
    if ((features_.axes() >> axis & 1U) == 0) continue;
    const int node = cut.cell[axis] % nodes_.size;
    const double centre = std::midpoint(nodes_.border[node], nodes_.border[node + 1]);
    for (Subsample& sample : samples) {
      sample.shift[axis] =
          nodes_.size * (centre - nodes_.node[node] + nodes_.weight[node] * sample.shift[axis]);
    }
  }
}

}  // namespace hugoniot
