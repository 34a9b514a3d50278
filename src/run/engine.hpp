// A case that is set up on its mesh and devices, as a run drives it. Its calls are collective,
// unless they say otherwise.
#pragma once

#include <hugoniot/simulation.hpp>

#include "io/checkpoint.hpp"
#include "io/probe_recorder.hpp"
#include "io/run_folder.hpp"
#include "io/series_end.hpp"
#include "stepping/pace.hpp"

namespace hugoniot {

class Engine {
 public:
  virtual ~Engine() = default;

  /// The same on all ranks.
  virtual const Clock& clock() const = 0;
  virtual Profile& profile() = 0;

  /// Throws NumericalError if the state that no step has made is inadmissible, and warns of an
  /// unstable step.
  virtual void check_state(std::string_view occasion) = 0;
  virtual Plan plan() = 0;

  /// Returns why the run cannot go on, if it cannot.
  virtual std::string regrid_if_due() { return ""; }
  /// Takes one step or more, for a fraction of a second. Throws NumericalError.
  virtual void advance(Goal goal) = 0;
  /// Of the steps that this process has taken: their cells on all ranks, and their wall time.
  virtual double updates() const = 0;
  virtual double stepping_seconds() const = 0;
  virtual Repairs repairs() const { return {}; }

  virtual Statistics statistics(bool with_errors) const = 0;
  /// Fills in what the summary says of the mesh, the device and the messages.
  virtual void describe() const = 0;

  /// Has the probes read now, and after every step. The engine keeps their sources.
  virtual std::vector<ProbeSet> open_probes() = 0;

  virtual void write_frame(const RunFolder& folder, int frame) const = 0;
  /// Drops the later frames of a series. For the root; throws Error if it cannot be continued.
  virtual void rewind_series(const std::filesystem::path& file, SeriesEnd end) const = 0;
  virtual void write_results(const RunFolder& folder) const = 0;
  /// The fields and the lines. Patches write fields even if the case has no frames of them.
  virtual void write_state(const RunFolder& folder) const = 0;

  virtual CheckpointBody checkpoint_body() const = 0;
};

/// From the checkpoint, or from the initial state if that is null. It keeps its part of the
/// summary. Throws InputError.
std::unique_ptr<Engine> make_engine(const Case& spec, const Checkpoint* source, Summary& summary,
                                    bool profiles = false);

// Its two kinds.
std::unique_ptr<Engine> make_patch_engine(const Case& spec, const Checkpoint* source,
                                          Summary& summary, bool profiles);
std::unique_ptr<Engine> make_seismic_engine(const Case& spec, const Checkpoint* source,
                                            Summary& summary, bool profiles);

/// Throws InputError if steps of that length would be more than a run may have.
void refuse_endless_run(const Case& spec, double time, double step);

std::string in_words(const Device& device);
/// Each count is that of the rank that has most.
void describe_device(const Device& device, const Traffic& traffic, Summary& summary);

}  // namespace hugoniot
