#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/exact_sum.hpp"
#include "base/mpi.hpp"
#include "base/stopwatch.hpp"
#include "methods/ader_tet/absorbing_layers.hpp"
#include "methods/ader_tet/energies.hpp"
#include "methods/ader_tet/finite_sources.hpp"
#include "methods/ader_tet/moment_rate.hpp"
#include "methods/ader_tet/plastic_flow.hpp"
#include "methods/ader_tet/receivers.hpp"
#include "methods/ader_tet/relaxation.hpp"
#include "methods/ader_tet/resolution.hpp"
#include "methods/ader_tet/sources.hpp"
#include "methods/ader_tet/stability.hpp"
#include "run/case_device.hpp"
#include "run/engine.hpp"
#include "run/idle_keys.hpp"
#include "run/tetrahedra/seismic_checkpoint.hpp"
#include "run/tetrahedra/seismic_frames.hpp"

namespace hugoniot {
namespace {

std::unique_ptr<Device> device_with_room(const Case& spec) {
  std::unique_ptr<Device> device = device_of_case(spec);
  seismic::check_room_for_box(spec, *device);
  return device;
}

/// The engine for tetrahedra. All steps have the same length, so the host keeps the clock.
class SeismicEngine : public Engine {
 public:
  SeismicEngine(const Case& spec, const Checkpoint* source, Summary& summary, bool profiles)
      : spec_(spec),
        summary_(summary),
        device_(device_with_room(spec)),
        profile_(profiles),
        model_(spec),
        workspace_(model_, *device_, profile_, summary.seconds.compile),
        stepper_(workspace_),
        faults_(model_.faults.any() ? std::make_unique<seismic::Faults>(workspace_) : nullptr),
        frames_(workspace_, faults_.get()) {
    join_physics();
    if (source != nullptr) {
      read_seismic_state(*source, workspace_, faults_.get(), frames_);
      clock_ = source->header().history.clock;
    } else {
      fill_initial_state(workspace_);
    }
    for (auto& [name, points] : frames_.points()) {
      points.track_all();
      stepper_.join(points);
    }
    if (const auto ranges = ranges_of_maxima(); !ranges.empty() && ranges[0].min > ranges[0].max) {
      fail<InputError>(
          "output.maxima are kept at the points of the outputs, but none lies in the mesh");
    }
    set_clock();
    note_idle_keys(spec, "resident");
    refuse_endless_run(spec, clock_.time, clusters().step());
  }

  const Clock& clock() const override { return clock_; }
  Profile& profile() override { return profile_; }

  void check_state(std::string_view occasion) override {
    require_finite(fmt::format("at t = {:.8g}, {}", clock_.time, occasion));
  }

  Plan plan() override {
    std::string stepping =
        fmt::format("the shortest step is {:.4g}, and the shortest allowed {:.4g}, in {}",
                    clusters().tick, model_.least_limit, slowest_element().in_words());
    if (clusters().last() > 0) {
      stepping +=
          fmt::format("; clusters of {} elements take {:.3g} times less work than global steps",
                      fmt::join(clusters().sizes, ", "), gain());
    }
    const std::string mesh = model_.in_words();
    return {.device = in_words(*device_),
            .equation = "",
            .cells = model_.mesh.total(),
            .memory_bytes = peak_bytes(),
            .first_step = clusters().step(),
            .residency = "resident",
            .mesh = mesh + sources_and_media_in_words(),
            .stepping = stepping,
            .highest_frequency = seismic::Resolution(model_).in_words()};
  }

  void advance(Goal goal) override {
    const Profile::Span span = profile_.on_host("steps");
    const ScopeTimer timer(seconds_);
    const Stopwatch watch;
    const double start = clock_.time;
    clock_.pause_time = goal.pause_time;
    clock_.head_for(goal.stop_time);
    Index count = 0;
    for (; clock_.running() && count < batch_ && clock_.steps < goal.last_step; ++count) {
      stepper_.step(clock_.time, clock_.step, clock_.next_time);
      clock_.findings.rate = clock_.rate;
      clock_.finish_step();
    }
    if (!clock_.running() && clock_.status != Clock::Status::arrived) {
      fail<NumericalError>("a step of {:.3g} is too short to advance t = {:.8g}", clock_.step,
                           clock_.time);
    }
    require_finite(fmt::format("between t = {:.8g} and {:.8g}", start, clock_.time));
    updates_ += static_cast<double>(count) * clusters().updates();
    batch_ = next_batch(batch_, count, mpi::reduced(watch.seconds(), MPI_MAX));
    profile_.collect();
  }

  double updates() const override { return updates_; }
  double stepping_seconds() const override { return seconds_; }
  Statistics statistics(bool with_errors) const override {
    Statistics found = find_statistics(workspace_, faults_.get(), clock_.time, with_errors);
    std::ranges::copy(ranges_of_maxima(), std::back_inserter(found.variables));
    return found;
  }

  void describe() const override {
    describe_device(*device_, stepper_.traffic(), summary_);
    summary_.residency = "resident";
    summary_.memory_bytes = peak_bytes();
    summary_.tetrahedra = report();
  }

  std::vector<ProbeSet> open_probes() override {
    std::vector<ProbeSet> sets;
    const auto add = [&](auto source, Names files) {
      sets.push_back({&join(std::move(source)), std::move(files)});
    };
    if (!spec_.output.probes.empty()) {
      add(seismic::Receivers::in_elements(workspace_, clock_.time),
          files_of(spec_.output.probes, file_names::probe));
    }
    if (!spec_.output.fault_probes.empty()) {
      add(seismic::Receivers::on_faults(workspace_, *faults_, clock_.time),
          files_of(spec_.output.fault_probes, file_names::fault_probe));
    }
    if (faults_) {
      add(std::make_unique<seismic::MomentRate>(workspace_, *faults_, clock_.time),
          {file_names::moment_rate});
    }
    return sets;
  }

  /// The state is stepped in place, so the last frame is all that a failure leaves.
  void write_frame(const RunFolder& folder, int frame) const override {
    frames_.write(folder, frame, clock_.time);
    frames_.write_lines(folder);
  }
  void rewind_series(const std::filesystem::path& file, SeriesEnd end) const override {
    frames_.rewind(file, end);
  }
  void write_results(const RunFolder& folder) override { frames_.write_lines(folder); }
  void write_state(const RunFolder& folder) const override { write_frame(folder, 0); }
  CheckpointBody checkpoint_body() const override {
    return body_of(workspace_, faults_.get(), frames_);
  }

 private:
  template <class Hook>
  Hook& join(std::unique_ptr<Hook> hook) {
    Hook& joined = *hook;
    stepper_.join(*hooks_.emplace_back(std::move(hook)));
    return joined;
  }

  void join_physics() {
    using std::make_unique;
    const Tetrahedra& given = *spec_.tetrahedra;
    join(make_unique<seismic::Sources>(workspace_));
    if (!given.finite_sources.empty()) {
      given_moment_ = join(make_unique<seismic::FiniteSources>(workspace_)).moment();
    }
    if (faults_) stepper_.join(*faults_);
    if (given.attenuation) join(make_unique<seismic::Relaxation>(workspace_));
    if (given.plasticity) join(make_unique<seismic::PlasticFlow>(workspace_, *given.plasticity));
    if (seismic::has_layers(given)) join(make_unique<seismic::AbsorbingLayers>(workspace_));
  }

  std::string sources_and_media_in_words() const {
    std::string text;
    if (given_moment_ > 0) {
      text += fmt::format("; finite sources of the moment {:.5g} and the magnitude {:.2f}",
                          given_moment_, magnitude_of(given_moment_));
    }
    if (const int count = workspace_.mechanisms(); count > 0) {
      text += fmt::format("; {} mechanism{} Q within {:.1f}%", count,
                          count > 1 ? "s keep" : " keeps", 100 * model_.media.error_of_q());
    }
    return text;
  }

  const tetrahedra::Clusters& clusters() const { return model_.clusters; }
  Index peak_bytes() const {
    return mpi::reduced(static_cast<Index>(device_->peak_bytes()), MPI_MAX);
  }

  /// The least and the largest value of each running maximum, over the points of all outputs.
  std::vector<VariableStatistics> ranges_of_maxima() const {
    std::vector<VariableStatistics> ranges(spec_.output.maxima.size(),
                                           {.min = HUGE_VAL, .max = -HUGE_VAL});
    for (const auto& [name, points] : frames_.points()) points.widen(ranges);
    for (VariableStatistics& range : ranges) {
      range.min = mpi::reduced(range.min, MPI_MIN);
      range.max = mpi::reduced(range.max, MPI_MAX);
    }
    return ranges;
  }

  void set_clock() {
    clock_.fix_step(clusters().step());
    // Cap the Courant number, or the clock would halt a run that exceeds the limit on purpose.
    clock_.rate = std::min(seismic::largest_courant(model_), 1.0) / clusters().step();
    clock_.stop_steps = spec_.time.steps.value_or(std::numeric_limits<Index>::max());
  }

  void require_finite(const std::string& occasion) const {
    mpi::together([&] {
      const int element = stepper_.first_bad_element();
      if (element < 0) return;
      fail<NumericalError>(
          "the state has ceased to be finite {}, in {}; a smaller scheme.cfl may help", occasion,
          model_.mesh.in_words(element));
    });
  }

  /// Returns the first element that allows only the shortest step.
  tetrahedra::Label slowest_element() const {
    struct Candidate {
      Index index = std::numeric_limits<Index>::max();
      tetrahedra::Label label{};
    } own;
    const auto found = std::ranges::find(model_.limits, model_.least_limit);
    if (found != model_.limits.end()) {
      const tetrahedra::Element& element =
          model_.mesh[static_cast<int>(found - model_.limits.begin())];
      own = {element.index, element.label()};
    }
    return mpi::least(own, &Candidate::index).label;
  }

  double global_step() const { return spec_.time.step.value_or(model_.least_limit); }
  /// Returns how many times less work the clusters take than global steps.
  double gain() const {
    return static_cast<double>(model_.mesh.total()) * clusters().step() / global_step() /
           clusters().updates();
  }

  TetrahedraReport report() const {
    const double shortest = std::max(global_step(), model_.least_limit);
    ExactSum ideally;
    for (const int element : model_.mesh.own()) {
      ideally.add(shortest / std::max(model_.limits[element], shortest));
    }
    TetrahedraReport found{clusters().sizes, clusters().tick, gain(),
                           static_cast<double>(model_.mesh.total()) / ideally.of_all_ranks(),
                           model_.faults.own.count};
    for (const seismic::Formula formula : {seismic::Formula::predict, seismic::Formula::correct}) {
      const products::Plan& steps = workspace_.chains.at(formula).recipe().plan();
      found.nonzero_flops += steps.nonzero_flops;
      found.executed_flops += steps.executed_flops();
    }
    for (std::size_t n = 0; const Probe& probe : spec_.output.fault_probes) {
      found.fault_probes[probe.name] = std::to_array(faults_->probes()[n++].at.values);
    }
    found.earthquake = find_energies(workspace_, faults_.get());
    if (given_moment_ > 0) found.earthquake["moment"] += given_moment_;
    if (found.earthquake.contains("moment")) {
      found.earthquake["magnitude"] = magnitude_of(found.earthquake["moment"]);
    }
    return found;
  }

  const Case& spec_;
  Summary& summary_;
  std::unique_ptr<Device> device_;
  Profile profile_;
  seismic::Model model_;
  seismic::Workspace workspace_;
  seismic::Stepper stepper_;
  std::unique_ptr<seismic::Faults> faults_;
  SeismicFrames frames_;
  std::vector<std::unique_ptr<seismic::StepHook>> hooks_;
  /// The moment of the finite sources.
  double given_moment_ = 0;
  Clock clock_;
  Index batch_ = 1;
  double updates_ = 0;
  double seconds_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_seismic_engine(const Case& spec, const Checkpoint* source,
                                            Summary& summary, bool profiles) {
  return std::make_unique<SeismicEngine>(spec, source, summary, profiles);
}

}  // namespace hugoniot
