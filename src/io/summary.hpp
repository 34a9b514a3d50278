#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "stepping/residency_report.hpp"
#include "stepping/snapshot.hpp"

namespace hugoniot {

/// Wall time by phase.
struct Seconds {
  double compile = 0;
  double setup = 0;
  double stepping = 0;
  /// The next three are parts of `stepping`, each the maximum over the ranks.
  double regrid = 0;
  double messages = 0;
  double reductions = 0;
  double output = 0;
  double checkpoints = 0;
  double total = 0;
};

/// Counts of the rejected steps, by how they were recovered.
struct Repairs {
  /// Steps that were accepted with first-order fluxes in some cells.
  Index first_order = 0;
  /// The number of times that a step was retried with a shorter length.
  Index shortened = 0;
};

struct TetrahedraReport {
  /// The number of elements in each time-step cluster, and the step of the first cluster.
  std::vector<std::int64_t> clusters;
  double shortest_step = 0;
  /// The factor by which local time stepping cuts the element updates of global stepping, and the
  /// ideal factor if each element took its own longest step.
  double gain = 1;
  double ideal_gain = 1;
  Index fault_faces = 0;
  /// The flops of one element update, without and with those on zeros.
  double nonzero_flops = 0;
  double executed_flops = 0;
  /// The position that each fault probe actually reads.
  std::map<std::string, Position> fault_probes{};
  /// The moments and the energies, by their names.
  std::map<std::string, double> earthquake{};
};

struct SpacetimeReport {
  /// The horizons that were found last, each with the columns of their table.
  std::vector<std::map<std::string, double>> horizons;
  /// The energy that has passed each sphere.
  std::vector<double> radiated_energy;
};

/// What the water has done to land that was dry at first.
struct HazardReport {
  /// The highest surface there above the sea level, and its place. It is absent if none got wet.
  std::optional<double> run_up;
  std::array<double, 2> at{};
  double flooded_area = 0;
};

struct Summary {
  enum class Status : unsigned char { finished, stopped, failed };

  Status status = Status::finished;
  /// Why the run has not finished.
  std::string message;
  double time = 0;
  Index steps = 0;
  bool steps_locally = false;
  std::vector<Index> patches_by_level;
  std::optional<TetrahedraReport> tetrahedra;
  SpacetimeReport spacetime;
  std::optional<HazardReport> hazard;
  Index regrids = 0;
  int ranks = 1;
  /// The messages and their bytes, each the maximum over the ranks.
  Index messages = 0;
  Index message_bytes = 0;
  /// Whether messages are staged through pinned memory.
  bool messages_staged = false;
  std::string device;
  std::string hardware;
  std::string residency;
  Index memory_bytes = 0;
  /// Sums over all ranks, except for the batch size and the queues, which are maxima.
  std::optional<OffloadReport> offload;
  /// The traffic is summed over the ranks, thickness and tiles are maxima, the rest is the root's.
  std::optional<StreamReport> stream;
  /// Device allocations while stepping, without regrids and output; the maximum over the ranks.
  Index allocations_in_steps = 0;
  /// See `RoundingWatch`.
  double lost_share = 0;
  double cell_updates_per_second = 0;
  double largest_courant = 0;
  Repairs repairs;
  /// The initial totals of the unknowns.
  std::vector<double> initial_totals;
  /// What regrids have added to those totals. It is empty if regrids are conservative.
  std::vector<double> regrid_gains;
  /// The volumes of `Clock::entered`, and the time since which they are counted.
  std::array<double, flow::count> entered{};
  double entered_since = 0;
  /// The statistics of the final state. They are absent if a failure prevented computing them.
  std::optional<Statistics> final;
  Seconds seconds;
};

std::string format_checksum(Bits checksum);

void write_summary(const std::filesystem::path& path, const Case& spec, const Summary& summary);

}  // namespace hugoniot
