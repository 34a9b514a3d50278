#include "out_of_core/stream/planner.hpp"

#include <cmath>

#include "base/mpi.hpp"
#include "case/limits.hpp"
#include "out_of_core/stream/transfer_pipeline.hpp"

namespace hugoniot::stream {
namespace {

using OnDisk = StreamPlan::OnDisk;

/// The deepest halo in patches, bounded because `Patch::laps` counts periods in a byte.
constexpr int deepest = 100;
/// The longer a pass holds one step size, the likelier the waves are to outgrow it.
constexpr int most_adaptive_steps = 32;

}  // namespace

StreamPlanner::StreamPlanner(const Case& spec, const Mesh& mesh, const MemoryBudget& budget,
                             double besides)
    : spec_(spec),
      mesh_(mesh),
      arrays_(spec),
      budget_(budget),
      besides_(besides),
      own_(Bounds::of_own(mesh)) {}

Index StreamPlanner::least_chunk_bytes() const {
  const double bytes = std::min(budget_.host_limit() / 128, 0x1p23);
  return std::max<Index>(static_cast<Index>(bytes) / mesh_.record_bytes(), 1) *
         mesh_.record_bytes();
}

Index StreamPlanner::chunk_bytes(const StreamPlan& plan) const {
  if (plan.on_disk == OnDisk::nothing) return 0;
  const Index of_slab =
      plan.on_disk == OnDisk::all ? Footprint(spec_, own_, plan).fresh_blocks() : 0;
  return std::max(
      least_chunk_bytes(),
      divide_up<Index>(of_slab, TransferPipeline::chunks_per_slab) * mesh_.record_bytes());
}

/// The last stage of a skewed slab reads further back than it lags.
int StreamPlanner::depth_for(int steps) const {
  const int more = spec_.compute.keep_on_device ? spec_.scheme.ghost_width : 0;
  return divide_up(steps * lag_of_step(spec_.scheme) + more, spec_.domain.patch);
}

double StreamPlanner::steps_in_a_row() const {
  const Time& time = spec_.time;
  double steps = time.steps ? static_cast<double>(*time.steps) : HUGE_VAL;
  const Checkpoints checkpoints = spec_.checkpoints.value_or(Checkpoints{});
  if (checkpoints.every_steps) {
    steps = std::min(steps, static_cast<double>(*checkpoints.every_steps));
  }
  const std::optional whole = time.duration_or(HUGE_VAL);
  for (const std::optional<double>& stretch : {whole, spec_.output.every, checkpoints.every}) {
    if (stretch && time.step) steps = std::min(steps, std::ceil(*stretch / *time.step - 1e-9));
  }
  return std::max(steps, 1.0);
}

std::vector<int> StreamPlanner::choices_of_steps() const {
  // Each step then needs the global maximum of the previous step's wave speeds.
  if (spec_.time.step && spec_.equation.has("set_fastest_wave")) return {1};
  if (spec_.compute.steps_per_pass) return {*spec_.compute.steps_per_pass};
  const int most = spec_.time.step ? limits::steps_per_pass : most_adaptive_steps;
  std::vector<int> all;
  for (int steps = 1; steps <= most && steps <= steps_in_a_row(); ++steps) all.push_back(steps);
  return all;
}

double StreamPlanner::seconds_per_step(const StreamPlan& plan) const {
  const double steps = steps_in_a_row();
  return plan.seconds *
         (std::isinf(steps) ? 1.0 / plan.steps : std::ceil(steps / plan.steps) / steps);
}

/// Returns the number of patches that the rank streams, with periodic images. A rank's range of the
/// curve may fill only a small part of its box.
double StreamPlanner::patches_near(const Footprint& footprint, int depth) const {
  const auto [share, is_new] = near_shares_.try_emplace(depth, 1);
  if (is_new && own_.count() > std::ssize(mesh_.patches())) {
    const std::vector<char> is_near = near_own(mesh_, {spec_.domain, own_, depth, false}, depth);
    share->second =
        static_cast<double>(std::ranges::count(is_near, 1)) / static_cast<double>(is_near.size());
  }
  return share->second * static_cast<double>(footprint.bounds().all.count());
}

Index StreamPlanner::parked_bytes(const Footprint& footprint) const {
  return arrays_.bytes(arrays_.lasting_pools(), {footprint.parked_blocks(), 0});
}

MemoryBudget::Need StreamPlanner::need(const StreamPlan& plan) const {
  const Footprint footprint(spec_, own_, plan);
  const PatchBox& all = footprint.bounds().all;
  const auto of_states = static_cast<double>(arrays_.bytes_of_two_states());
  const double of_repair = static_cast<double>(arrays_.bytes({1, 0})) - of_states;
  const double in_memory = (plan.on_disk == OnDisk::all ? 0 : of_states) +
                           (plan.on_disk == OnDisk::nothing ? of_repair : 0);
  const Index of_chunks = 2 * (least_chunk_bytes() + TransferPipeline::chunks * chunk_bytes(plan));
  const double stored =
      std::min(patches_near(footprint, plan.cuts.depth), static_cast<double>(mesh_.all_patches()));
  const double on_host =
      budget_.forest_bytes(mesh_.size()) +
      static_cast<double>(all.count()) * Subdomain::bytes_per_patch + stored * in_memory +
      static_cast<double>(parked_bytes(footprint)) +
      static_cast<double>(of_chunks + (Footprint::table_sets + 1) * footprint.table_bytes());
  return {besides_ + footprint.device_bytes(), on_host};
}

StreamPlan StreamPlanner::leanest(OnDisk on_disk) const {
  const int steps = choices_of_steps().front();
  StreamPlan whole{steps, {0, 1, depth_for(steps)}, false, 1, on_disk};
  whole.cuts.rows = Footprint(spec_, own_, whole).bounds().all.size(tiled_axis);
  StreamPlan tiled = whole;
  tiled.is_tiled = true;
  tiled.cuts.rows = Footprint(spec_, own_, tiled).fewest_rows();
  return tiled.cuts.rows >= whole.cuts.rows || budget_.holds(need(whole)) ? whole : tiled;
}

std::optional<OnDisk> StreamPlanner::least_on_disk() const {
  for (const OnDisk on_disk : {OnDisk::nothing, OnDisk::repair_pools, OnDisk::all}) {
    const StreamPlan plan = leanest(on_disk);
    if (plan.cuts.depth <= deepest && budget_.holds(need(plan))) return on_disk;
    if (spec_.compute.scratch.empty()) break;
  }
  return std::nullopt;
}

std::string StreamPlanner::shortage() const {
  const StreamPlan on_disk = leanest(OnDisk::all);
  if (on_disk.cuts.depth > deepest) {
    return fmt::format("has patches too small for compute.steps_per_pass = {}", on_disk.steps);
  }
  if (budget_.holds(need(on_disk))) {
    return budget_.shortage(need(leanest(OnDisk::nothing))) +
           "; name a folder for the state in compute.scratch";
  }
  return fmt::format(
      "{}; that is for the thinnest slab with {} step{} a pass; a smaller domain.patch needs less",
      budget_.shortage(need(on_disk)), on_disk.steps, on_disk.steps == 1 ? "" : "s");
}

/// Gives the plan the fewest equal tiles that fit. Returns false if no tile fits.
bool StreamPlanner::widen(StreamPlan& plan) const {
  const auto with_rows = [&plan](int rows) {
    plan.cuts.rows = rows;
    return plan;
  };
  const int all_rows = Footprint(spec_, own_, plan).bounds().all.size(tiled_axis);
  if (budget_.holds(need(with_rows(all_rows)))) return true;
  plan.is_tiled = true;
  const int least = Footprint(spec_, own_, plan).fewest_rows();
  // Bisects for the last number of rows for which `passes` holds.
  const auto last_with = [&](int low, int high, const auto& passes) {
    while (high - low > 1) {
      const int middle = low + (high - low) / 2;
      (passes(with_rows(middle)) ? low : high) = middle;
    }
    return low;
  };
  const int most =
      last_with(least - 1, all_rows, [&](const StreamPlan& it) { return budget_.holds(need(it)); });
  if (most < least) return false;
  const auto tiles = [&](const StreamPlan& it) { return Footprint(spec_, own_, it).tiles(); };
  const int fewest = tiles(with_rows(most));
  with_rows(1 +
            last_with(least - 1, most, [&](const StreamPlan& it) { return tiles(it) > fewest; }));
  return true;
}

StreamPlan StreamPlanner::best(int steps, OnDisk on_disk, const StreamRates& rates) const {
  // A gain of less than 1% is not worth more memory.
  constexpr double gain = 0.99;
  StreamPlan found{.steps = steps};
  const int depth = depth_for(steps);
  const int layers = Bounds(spec_.domain, own_, depth, false).all.size(streamed_axis);
  const int most_in_flight = budget_.device_is_host() ? 1 : 3;
  for (int in_flight = 1; in_flight <= most_in_flight && depth <= deepest; ++in_flight) {
    for (int thickness = 1; thickness <= std::max(layers, 1);
         thickness += divide_up(thickness, 4)) {
      StreamPlan plan{steps, {0, thickness, depth}, false, in_flight, on_disk};
      if (!widen(plan)) break;
      plan.seconds = predict(plan, rates);
      if (plan.seconds < gain * found.seconds) found = plan;
    }
  }
  return found;
}

/// Predicts the seconds of a pass. Disk, link and kernels overlap, so the slowest counts in full,
/// and the others only for one slab.
double StreamPlanner::predict(const StreamPlan& plan, const StreamRates& rates) const {
  if (mesh_.patches().empty()) return 0;
  const Footprint footprint(spec_, own_, plan);
  const PatchBox& all = footprint.bounds().all;
  const bool is_skewed = spec_.compute.keep_on_device;
  const double thickness = plan.cuts.thickness;
  const double height = plan.is_tiled ? plan.cuts.rows - footprint.overlap() : HUGE_VAL;
  const auto own = static_cast<double>(mesh_.patches().size());
  const auto with_halos = [&](double depth) {
    return own * (1 + 2 * depth / thickness) * (1 + 2 * depth / height);
  };
  const double read =
      is_skewed ? patches_near(footprint, plan.cuts.depth) : with_halos(plan.cuts.depth);
  const auto parked = static_cast<double>(parked_bytes(footprint) * (footprint.tiles() - 1));
  // A launch that ends within a patch restarts its march there, or wastes part of the patch.
  const double restart =
      spec_.domain.dim > 2 ? 2.0 * spec_.scheme.ghost_width / spec_.domain.patch : 1;
  const double mean_halo = plan.steps * lag_of_step(spec_.scheme) / 2.0 / spec_.domain.patch;
  const double idle_rows = budget_.device_is_host() ? 0 : 1;
  const double computed = (is_skewed ? read : with_halos(mean_halo)) * (1 + restart / thickness) *
                          (1 + idle_rows / height);
  const double slabs =
      footprint.tiles() * std::ceil((is_skewed ? all : own_).size(streamed_axis) / thickness);
  const double kernels = plan.steps * computed * rates.seconds_per_patch +
                         (plan.steps + 1) * slabs * rates.seconds_per_slab;
  const double loaded = read * static_cast<double>(arrays_.record_bytes());
  const double stored =
      own * static_cast<double>(arrays_.record_bytes() - arrays_.block_bytes(fields_pool));
  const double up = loaded + parked;
  const double down = stored + parked;
  const double in_turns = (up + down) / rates.link_one_way + kernels;
  const double link = std::max(up / rates.link_one_way, (up + down) / 2 / rates.link_both_ways);
  const double disk = plan.on_disk == OnDisk::all ? (loaded + stored) / 2 / rates.disk : 0;
  const double slowest = std::max({kernels, link, disk, in_turns / plan.in_flight});
  return slowest + (in_turns + disk - slowest) / slabs;
}

}  // namespace hugoniot::stream
