#include "run/run.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/log.hpp"
#include "base/stopwatch.hpp"
#include "io/field_file.hpp"
#include "io/images.hpp"
#include "run/solver.hpp"

namespace hugoniot {
namespace {

/// The end of a run that only a number of steps bounds.
constexpr double never = 1e300;

/// The time of an output frame; frame 0 is the initial state.
double frame_time(const Case& spec, int frame) {
  const double end = spec.time.end.value_or(never);
  if (!spec.output.every) return end;
  const double time = frame * *spec.output.every;
  return time < end - 1e-9 * std::min(*spec.output.every, end) ? time : end;
}

class Run {
 public:
  Run(const Case& spec, const RunOptions& options)
      : spec_(spec),
        options_(options),
        folder_(
            options.output.empty() ? "output" / std::filesystem::path(spec.name) : options.output,
            spec.output, options.overwrite),
        solver_(spec, summary_.seconds.compile),
        loop_(solver_.loop) {}

  Result execute() {
    // A case that cannot start is no reason to lose an earlier run.
    if (folder_.holds_run()) loop_.check_initial_state();
    folder_.open();
    const std::filesystem::path summary_file = folder_.claim(file_names::summary);
    try {
      march();
    } catch (const std::exception& failure) {
      record_failure(summary_file, failure.what());
      throw;
    }
    const Statistics statistics = loop_.snapshot().statistics(!spec_.exact.empty());
    summary_.final = statistics;
    summarise(summary_file);
    return {folder_.path(), loop_.time(), loop_.steps(), speed(),
            format_checksum(statistics.checksum)};
  }

 private:
  void march() {
    write_file(folder_.claim(file_names::resolved_case), spec_.resolved_text);
    summary_.initial = loop_.snapshot().statistics(false);
    summary_.seconds.setup = watch_.seconds() - summary_.seconds.compile;
    loop_.check_initial_state();
    if (spec_.output.fields) fields_.emplace(folder_.claim(file_names::fields), spec_);
    if (!spec_.output.probes.empty()) {
      loop_.observe(probes_.emplace(solver_.workspace, folder_, loop_.snapshot()));
    }
    write_frame(0);
    report_progress();
    for (int frame = 1; loop_.time() < spec_.time.end.value_or(never) && !loop_.out_of_steps();
         ++frame) {
      loop_.advance_to(frame_time(spec_, frame), [this] {
        collect_probes();
        report_progress();
      });
      write_frame(frame);
    }
    const ScopeTimer timer(summary_.seconds.output);
    for (const Line& line : spec_.output.lines) write_line(folder_, spec_, line, loop_.snapshot());
  }

  void write_frame(int frame) {
    const ScopeTimer timer(summary_.seconds.output);
    if (fields_) fields_->append(loop_.snapshot());
    write_images(folder_, spec_.output.images, loop_.snapshot(), frame);
  }

  void collect_probes() {
    const ScopeTimer timer(summary_.seconds.output);
    if (probes_) probes_->collect(loop_.steps());
  }

  double speed() const {
    if (loop_.steps() == 0) return 0;
    return spec_.domain.cell_count() * static_cast<double>(loop_.steps()) / loop_.seconds();
  }

  void report_progress() const {
    if (!options_.on_progress) return;
    const auto share = [](double done, double all) { return all > 0 ? done / all : 1; };
    const double of_time = spec_.time.end ? share(loop_.time(), *spec_.time.end) : 0;
    const double of_steps = spec_.time.steps ? share(static_cast<double>(loop_.steps()),
                                                     static_cast<double>(*spec_.time.steps))
                                             : 0;
    options_.on_progress({loop_.time(), loop_.steps(), std::max(of_time, of_steps), speed()});
  }

  /// Describes the last state that stood. What cannot be saved must not hide the failure itself.
  void record_failure(const std::filesystem::path& summary_file, const std::string& message) {
    const auto attempt = [&](const auto& action) {
      try {
        action();
      } catch (const std::exception& error) {
        if (error.what() != message) warn(error.what());
      }
    };
    summary_.failure = message;
    attempt([&] { collect_probes(); });
    attempt([&] { summary_.final = loop_.snapshot().statistics(!spec_.exact.empty()); });
    attempt([&] { summarise(summary_file); });
  }

  void summarise(const std::filesystem::path& file) {
    summary_.time = loop_.time();
    summary_.steps = loop_.steps();
    summary_.device = solver_.device->back_end();
    summary_.hardware = solver_.device->description();
    summary_.memory_bytes = static_cast<Index>(device_bytes(spec_));
    summary_.cell_updates_per_second = speed();
    summary_.largest_courant = loop_.largest_courant();
    summary_.repairs = loop_.repairs();
    summary_.seconds.stepping = loop_.seconds();
    summary_.seconds.total = watch_.seconds();
    write_summary(file, spec_, summary_);
  }

  const Case& spec_;
  const RunOptions& options_;
  Stopwatch watch_;
  Summary summary_;
  RunFolder folder_;
  Solver solver_;
  TimeLoop& loop_;
  std::optional<FieldFile> fields_;
  std::optional<ProbeRecorder> probes_;
};

}  // namespace

Result run_case(const Case& spec, const RunOptions& options) {
  return Run(spec, options).execute();
}

}  // namespace hugoniot
