// The interface through which a run drives a case on its mesh and devices. Its calls are
// collective, unless they say otherwise.
#pragma once

#include <hugoniot/simulation.hpp>

#include "io/checkpoint.hpp"
#include "io/probe_recorder.hpp"
#include "io/run_folder.hpp"
#include "io/series_end.hpp"
#include "stepping/pace.hpp"

namespace hugoniot {

struct Solver;

class Engine {
 public:
  virtual ~Engine() = default;

  /// Returns the clock, which is the same on all ranks.
  virtual const Clock& clock() const = 0;
  virtual Profile& profile() = 0;

  /// Throws NumericalError if an initial or restored state is inadmissible, and InputError if the
  /// step or the mesh is unusable.
  virtual void check_state(std::string_view occasion) = 0;
  virtual Plan plan() = 0;

  /// Regrids if a regrid is due. Returns why the run cannot go on, or an empty string.
  virtual std::string regrid_if_due() { return ""; }
  /// Takes one step or more, for a fraction of a second. Throws NumericalError.
  virtual void advance(Goal goal) = 0;
  /// The cell updates on all ranks, and the wall time of stepping, since the start or restart.
  virtual double updates() const = 0;
  virtual double stepping_seconds() const = 0;
  /// Returns how far the search for a steady state has come, from 0 to 1.
  virtual double settled_share() const { return 0; }
  virtual Repairs repairs() const { return {}; }

  virtual Statistics statistics(bool with_errors) const = 0;
  /// Fills in what the summary says of the mesh, the device and the messages.
  virtual void describe() const = 0;

  /// Starts reading the probes, now and after every step, and filling the engine's own tables. The
  /// engine owns the returned sources.
  virtual std::vector<ProbeSet> open_probes() = 0;

  /// Brings the tables that the engine keeps itself up to the current step.
  virtual void write_tables(const RunFolder& /*folder*/) {}

  virtual void write_frame(const RunFolder& folder, int frame) const = 0;
  /// Drops the frames after `end`, on the root. Throws Error if the series cannot be continued.
  virtual void rewind_series(const std::filesystem::path& file, SeriesEnd end) const = 0;
  virtual void write_results(const RunFolder& folder) = 0;
  /// Writes the fields and the lines. Patches write fields even if the case has no frames of them.
  virtual void write_state(const RunFolder& folder) const = 0;

  virtual CheckpointBody checkpoint_body() const = 0;

  /// Returns the solver of a mesh of patches, or null.
  virtual Solver* patch_solver() { return nullptr; }
};

/// Makes an engine from the checkpoint, or from the initial state if `source` is null. The engine
/// keeps its part of the summary up to date. Throws InputError.
std::unique_ptr<Engine> make_engine(const Case& spec, const Checkpoint* source, Summary& summary,
                                    bool profiles = false);

// The two kinds of engine, for patches and for tetrahedra.
std::unique_ptr<Engine> make_patch_engine(const Case& spec, const Checkpoint* source,
                                          Summary& summary, bool profiles);
std::unique_ptr<Engine> make_seismic_engine(const Case& spec, const Checkpoint* source,
                                            Summary& summary, bool profiles);

/// Throws InputError if reaching the end with steps of that length would exceed the limit on steps.
void refuse_endless_run(const Case& spec, double time, double step);

std::string in_words(const Device& device);
/// Fills in the summary's device and messages. Each count is the maximum over the ranks.
void describe_device(const Device& device, const Traffic& traffic, Summary& summary);

}  // namespace hugoniot
