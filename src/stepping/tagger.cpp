#include "stepping/tagger.hpp"

#include <xxhash.h>

#include <bit>
#include <cmath>

#include "base/mpi.hpp"

namespace hugoniot {
namespace {

bool is_near_solid(const Case& spec, const Leaf& leaf) {
  const auto [x, y, z] = leaf.position;
  return spec.solid &&
         spec.solid_table().node(spec.domain.patch * Coordinates{x, y, z}, leaf.level) > 0;
}

}  // namespace

Tagger::Tagger(const Workspace& workspace, const Refinement& rule)
    : workspace_(workspace),
      rule_(rule),
      find_magnitude_(workspace.kernel<TagArguments>("find_magnitude")),
      collect_tags_(workspace.kernel<TagArguments>("collect_tags")),
      magnitude_(workspace.device(), 1),
      tags_(workspace.device()),
      zones_(workspace.spec(), rule.zones),
      balls_(rule.balls) {
  for (const Expression& source : rule.sources) sources_.emplace_back(workspace.spec(), source);
  if (rule.region) region_.emplace(workspace.spec(), rule.region);
  // The kernel tests the corners of the cells, which is all that can be done for a raster.
  if (region_ && region_->reads_raster()) region_.reset();
}

void Tagger::forget_tags() {
  tags_.resize(workspace_.mesh().patches().size() + 1);
  workspace_.queue().clear(tags_.data(), tags_.size() * sizeof(Bits));
}

TagArguments Tagger::arguments(const Part& part, Pool pool, double time) const {
  auto* crossing_rate = reinterpret_cast<double*>(tags_.data() + tags_.size() - 1);
  return {part.context,
          part.state(pool),
          time,
          rule_.refine_above,
          rule_.coarsen_below,
          rule_.tolerance.value_or(0),
          magnitude_.data(),
          rule_.every ? nullptr : crossing_rate,
          rule_.margin,
          rule_.follows_edges,
          tags_.data()};
}

void Tagger::find_magnitude(Pool pool) const {
  if (!rule_.variable || rule_.variable_is_positive || std::isinf(rule_.refine_above)) return;
  Queue& queue = workspace_.queue();
  queue.clear(magnitude_.data(), sizeof(double));
  workspace_.executor().visit({.reads = {pool}}, [&](const Part& part) {
    part.queue().launch(find_magnitude_, part.cell_count(), arguments(part, pool, 0));
  });
  if (mpi::size() == 1) return;
  const double largest = mpi::reduced(magnitude_.download(queue, 0, 1)[0], MPI_MAX);
  queue.copy(magnitude_.data(), &largest, sizeof largest);
}

void Tagger::collect_tags(Pool pool, double time) const {
  find_magnitude(pool);
  collect_tags({every_level, pool, {}}, time);
}

void Tagger::collect_tags(const LevelState& state, double time) const {
  Stage stage{{.reads_around = {state.pool}, .level = state.level}, {}, [&](const Part& part) {
                part.queue().launch(collect_tags_, part.cell_count(),
                                    arguments(part, state.pool, time));
              }};
  stage.fill_jumps_first(state.pool, state.neighbours);
  workspace_.executor().visit(stage.access, stage.skeleton);
}

// A shape is known to exist, so its search may take seconds. The others run in every case, and
// after the first round on a small part of the domain.
void Tagger::seek_shape(int addition) const { seek({{}, Sought::shape, addition, 0, 0}, 0x1p28); }
void Tagger::seek_features(int lowest_level) const {
  seek({{}, Sought::features, none, 0, lowest_level}, lowest_level == 0 ? 0x1p24 : 0x1p22);
}
void Tagger::seek_edges(Pool pool, int lowest_level) const {
  seek({{}, Sought::edges, none, 0, lowest_level}, lowest_level == 0 ? 0x1p22 : 0x1p20, pool);
}

/// Searches between the cell centres, with about `evaluations` samples in the whole mesh.
void Tagger::seek(SeekArguments arguments, double evaluations, std::optional<Pool> read) const {
  const Mesh& mesh = workspace_.mesh();
  const auto samples = static_cast<int>(
      std::pow(evaluations / static_cast<double>(mesh.all_cells()), 1.0 / mesh.domain().dim) +
      1e-6);
  if (samples < 4 && arguments.sought == Sought::features) return;
  arguments.samples = std::max(samples, 2);
  const auto kernel = workspace_.kernel<SeekArguments>("seek_hidden");
  workspace_.executor().visit({.reads = read ? PoolSet{*read} : PoolSet{}}, [&](const Part& part) {
    arguments.tag = this->arguments(part, read.value_or(state_after(0)), 0);
    part.queue().launch(kernel, part.cell_count(), arguments);
  });
}

std::size_t Tagger::LeafHash::operator()(const Leaf& leaf) const {
  return XXH3_64bits(&leaf, sizeof leaf);
}

/// Remembers what `find` says of a leaf, until the mesh has long moved on.
template <class T>
T Tagger::recall(ByLeaf<T>& known, const Leaf& leaf, const auto& find) const {
  if (known.size() > 4 * workspace_.mesh().patches().size()) known.clear();
  const auto found = known.find(leaf);
  return (found != known.end() ? found : known.emplace(leaf, find()).first)->second;
}

/// A region that moves is widened by as much as it may move before the next regrid.
bool Tagger::region_touches(const Leaf& leaf, double time) {
  const Domain& domain = workspace_.spec().domain;
  const bool moves = rule_.region->uses.time;
  const double margin =
      moves ? std::ldexp(rule_.margin, leaf.level - domain.levels) / domain.patch : 0;
  const auto find = [&] {
    const Region reach =
        region_of_patch(domain, leaf.level, leaf.position, Range::of(time), margin);
    return region_ && region_->holds_in(reach);
  };
  return moves ? find() : recall(in_region_, leaf, find);
}

Tagger::Findings Tagger::findings(double time) {
  std::vector<Bits> tags = tags_.download(workspace_.queue(), 0, tags_.size());
  const auto crossing_rate = std::bit_cast<double>(tags.back());
  tags.pop_back();
  for (int number = 0; region_ && number < std::ssize(tags); ++number) {
    if ((tags[number] & tag::refine) != 0) continue;
    if (region_touches(workspace_.mesh().leaves().leaf(number), time)) tags[number] |= tag::refine;
  }
  return {std::move(tags), crossing_rate};
}

std::optional<Range> Tagger::abrupt_start(Range times) {
  if (!has_timed_zones()) return {};
  constexpr int bisections = 30;
  const Neighbourhood& leaves = workspace_.mesh().leaves();
  std::array first{HUGE_VAL, HUGE_VAL};
  for (int number = 0; number < leaves.own_count(); ++number) {
    const Leaf& leaf = leaves.leaf(number);
    const auto starts_by = [&](double time) {
      const Region region =
          region_of_patch(workspace_.spec().domain, leaf.level, leaf.position, {times.lower, time});
      return zones_.lowest_in(region) >= leaf.level + 2;
    };
    if (!starts_by(times.upper) || starts_by(times.lower)) continue;
    Range start = times;
    for (int n = 0; n < bisections; ++n) {
      (starts_by(start.at(0.5)) ? start.upper : start.lower) = start.at(0.5);
    }
    first = std::min(first, {start.lower, start.upper});
  }
  mpi::reduce(first, MPI_MIN);
  return std::isinf(first[0]) ? std::nullopt : std::optional(Range{first[0], first[1]});
}

std::vector<LevelRange> Tagger::level_ranges(Range times) {
  const Neighbourhood& leaves = workspace_.mesh().leaves();
  std::vector<LevelRange> ranges(rule_.bounds_levels() ? leaves.own_count() : 0);
  for (int number = 0; LevelRange & range : ranges) {
    const Leaf& leaf = leaves.leaf(number++);
    const Region region =
        region_of_patch(workspace_.spec().domain, leaf.level, leaf.position, times);
    const auto find = [&] {
      const int lowest = zones_.lowest_in(region);
      return LevelRange{lowest, std::max(zones_.highest_in(region), lowest)};
    };
    range = zones_.depend_on_time() ? find() : recall(ranges_, leaf, find);
    range.lowest = std::max(
        range.lowest, level_in_balls(workspace_.spec().domain, balls_, leaf.level, leaf.position));
    if (is_near_solid(workspace_.spec(), leaf)) range.lowest = workspace_.spec().domain.levels;
    range.highest = std::max(range.highest, range.lowest);
    for (PlaceCondition& source : sources_) {
      if (source.holds_in(region)) range.lowest = range.highest;
    }
  }
  return ranges;
}

}  // namespace hugoniot
