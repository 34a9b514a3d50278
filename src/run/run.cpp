#include "run/run.hpp"

#include <algorithm>
#include <utility>

#include "base/agreement.hpp"
#include "base/files.hpp"
#include "base/log.hpp"
#include "base/mpi.hpp"
#include "io/profile_files.hpp"
#include "run/restart.hpp"

namespace hugoniot {
namespace {

/// A pause within this relative distance of a frame is taken at the frame, to avoid a tiny step.
constexpr double pause_rounding = 1e-12;

std::filesystem::path folder_of(const Case& spec, const RunOptions& options) {
  return options.output.empty() ? "output" / std::filesystem::path(spec.name) : options.output;
}

std::unique_ptr<const Checkpoint> source_of(const Case& spec, const RunOptions& options) {
  if (options.restart.empty()) return nullptr;
  return std::make_unique<const Checkpoint>(
      open_checkpoint(spec, options.restart, folder_of(spec, options)));
}

RunFolder::Use use_of(const Case& spec, const RunOptions& options, const Checkpoint* source) {
  RunFolder::Use use{options.overwrite, "", -1, options.profile, spec.attachments, spec.inputs};
  if (source == nullptr) return use;
  use.restarted_leg = source->header().history.leg;
  use.first_step = source->header().history.clock.steps;
  use.inputs.insert(std::filesystem::canonical(source->path()));
  return use;
}

bool is_numerical(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const NumericalError&) {
    return true;
  } catch (...) {
    return false;
  }
}

}  // namespace

Run::Run(std::shared_ptr<const Case> spec, RunOptions options)
    : case_(std::move(spec)),
      spec_(*case_),
      options_(std::move(options)),
      source_(source_of(spec_, options_)),
      folder_(folder_of(spec_, options_), spec_.output, use_of(spec_, options_, source_.get())),
      engine_(make_engine(spec_, source_.get(), summary_, options_.profile)),
      clock_(engine_->clock()),
      checkpoints_(spec_, folder_, *engine_, source_.get()) {
  const std::exception_ptr failure = check_state();
  open_folder();
  recording_failure([&] { begin(failure); });
}

std::string Run::march(const Pause& pause) {
  std::string reason;
  recording_failure([&] {
    settle_state();
    reason = march_in_batches(pause);
  });
  return reason;
}

Result Run::conclude(const std::string& reason_to_stop) {
  const bool stopped = !reason_to_stop.empty();
  recording_failure([&] {
    settle_state();
    if (stopped || spec_.checkpoints) write_checkpoint();
    const ScopeTimer timer(summary_.seconds.output);
    write_last_state();
  });
  summary_.status = stopped ? Summary::Status::stopped : Summary::Status::finished;
  summary_.message = reason_to_stop;
  const Statistics statistics = engine_->statistics(!spec_.exact.empty());
  summary_.final = statistics;
  summarise(folder_.path());
  if (options_.profile) engine_->profile().collect();
  const std::string profile = options_.profile ? write_profile(folder_, engine_->profile()) : "";
  mpi::on_root([this] { folder_.note_results(); });
  folder_.unlock();
  return {folder_.path(),
          clock_.time,
          clock_.steps,
          summary_.cell_updates_per_second,
          format_checksum(statistics.checksum),
          summary_.message,
          checkpoints_.latest(),
          profile};
}

bool Run::finished() const {
  return clock_.time >= spec_.time.end.value_or(Clock::never) || clock_.out_of_steps();
}

Progress Run::progress() const {
  const auto share = [](double done, double all) { return all > 0 ? done / all : 1; };
  const double of_time = share(clock_.time - spec_.time.start, spec_.time.duration_or(HUGE_VAL));
  const double of_steps = spec_.time.steps ? share(static_cast<double>(clock_.steps),
                                                   static_cast<double>(*spec_.time.steps))
                                           : 0;
  const double speed =
      engine_->updates() > 0 ? engine_->updates() / engine_->stepping_seconds() : 0;
  return {clock_.time, clock_.steps, std::max({of_time, of_steps, engine_->settled_share()}),
          speed};
}

void Run::write_state(const std::filesystem::path& path) {
  settle_state();
  const ScopeTimer timer(summary_.seconds.output);
  outputs_->flush();
  RunFolder aside(path, spec_.output, {});
  aside.open();
  engine_->write_state(aside);
  summary_.status = finished() ? Summary::Status::finished : Summary::Status::stopped;
  summary_.final = engine_->statistics(!spec_.exact.empty());
  summarise(path);
}

LiveState& Run::lend_state(const LiveState::Request& request) {
  Solver* solver = engine_->patch_solver();
  if (solver == nullptr) {
    fail<InputError>(
        "tetrahedra have no patches to read or edit; state() gives a copy of their cells");
  }
  return lent_.emplace(*solver, keepers_, request);
}

void Run::take_state_back() {
  if (!lent_) return;
  if (lent_->take_back()) {
    is_in_doubt_ = true;
    checkpoints_.note_changed_state();
  }
  lent_.reset();
}

void Run::settle_state() {
  if (lent_) fail("the state is still lent out");
  if (!is_in_doubt_) return;
  engine_->patch_solver()->adopt_edited_state();
  engine_->check_state("after an edit");
  is_in_doubt_ = false;
}

void Run::recording_failure(const std::function<void()>& action) {
  try {
    action();
  } catch (...) {
    const std::exception_ptr failure = mpi::share_failure(std::current_exception());
    record_failure(failure);
    std::rethrow_exception(failure);
  }
}

/// Saves the last accepted state and the summary. Errors in doing so must not hide the failure.
void Run::record_failure(const std::exception_ptr& failure) {
  summary_.status = Summary::Status::failed;
  summary_.message = mpi::message_of(failure);
  summary_.final.reset();
  const auto attempt = [&](const auto& action) {
    try {
      mpi::guarded(action);
    } catch (const std::exception& error) {
      if (error.what() != summary_.message) warn(error.what());
    }
  };
  if (outputs_) attempt([&] { outputs_->flush(); });
  attempt([&] { summary_.final = engine_->statistics(!spec_.exact.empty()); });
  // Tetrahedra are stepped in place, so they have no earlier state to write.
  if (outputs_ && !spec_.tetrahedra && is_numerical(failure)) attempt([&] { write_last_state(); });
  attempt([&] { summarise(folder_.path()); });
  attempt([&] { mpi::on_root([this] { folder_.note_results(); }); });
}

/// Call this after any checkpoint, so that a restart drops a final frame between the regular ones.
void Run::write_last_state() {
  outputs_->write_last_frame();
  engine_->write_results(folder_);
}

/// Throws if the case is refused, or if its failure would destroy an earlier run. Otherwise it
/// returns any failure, for the new folder to record.
std::exception_ptr Run::check_state() {
  try {
    engine_->check_state(source_ ? "on the restart" : "before the first step");
  } catch (const NumericalError&) {
    if (folder_.holds_run()) throw;
    return std::current_exception();
  }
  return nullptr;
}

void Run::open_folder() {
  if (folder_.continues()) check_same_series(spec_, *source_);
  folder_.open();
  if (folder_.continues()) rewind_folder(folder_, *engine_, *source_);
  mpi::on_root([this] { folder_.claim(file_names::summary); });
}

void Run::write_case() const {
  for (const std::filesystem::path& file : spec_.attachments) {
    const std::filesystem::path copy = folder_.claim(file.filename());
    if (exists(copy) && equivalent(file, copy)) continue;
    writing(copy,
            [&] { copy_file(file, copy, std::filesystem::copy_options::overwrite_existing); });
  }
  replace_file(folder_.claim(file_names::resolved_case), spec_.resolved_text);
  folder_.note_contents({file_names::resolved_case});
}

void Run::begin(const std::exception_ptr& failure) {
  mpi::on_root([this] { write_case(); });
  History history;
  if (source_) {
    history = source_->header().history;
  } else {
    history.initial_totals =
        engine_->statistics(false).totals(spec_.equation.variables.unknown_count());
  }
  summary_.initial_totals = history.initial_totals;
  summary_.regrids = history.regrids;
  summary_.entered_since = source_ ? history.entered_since : spec_.time.start;
  // The engine has already entered the gains of the restart itself.
  std::vector<double>& gains = summary_.regrid_gains;
  if (!history.regrid_gains.empty() || (spec_.refinement && !spec_.refinement->conserves)) {
    gains.resize(history.initial_totals.size());
  }
  for (std::size_t k = 0; k < history.regrid_gains.size(); ++k) gains[k] += history.regrid_gains[k];
  summary_.seconds.setup = watch_.seconds() - summary_.seconds.compile;
  if (failure) std::rethrow_exception(failure);
  const ScopeTimer timer(summary_.seconds.output);
  outputs_ = std::make_unique<Outputs>(spec_, folder_, *engine_,
                                       folder_.continues() ? history.frames : 0, history.has_frame);
}

std::string Run::march_in_batches(const Pause& pause) {
  report_progress();
  if (!std::exchange(has_marched_, true)) {
    if (options_.profile) MPI_Barrier(mpi::world());
    engine_->profile().begin();
  }
  const auto is_done = [&] {
    return finished() || clock_.steps >= pause.steps ||
           clock_.time >= pause.time * (1 - pause_rounding);
  };
  // A batch's time includes its regrid and frame. The first frame gives the initial estimate.
  double longest_batch = summary_.seconds.output;
  while (!is_done()) {
    const Stopwatch watch;
    if (std::string shortage = engine_->regrid_if_due(); !shortage.empty()) return shortage;
    advance(pause);
    longest_batch = std::max(longest_batch, watch.seconds());
    if (checkpoints_.is_due()) write_checkpoint();
    report_progress();
    if (is_done()) break;
    if (std::string reason = reason_to_stop(longest_batch); !reason.empty()) return reason;
  }
  return "";
}

void Run::advance(const Pause& pause) {
  const double frame_time = outputs_->stop_time();
  Goal goal{frame_time > pause.time * (1 + pause_rounding) ? pause.time : frame_time, Clock::never,
            std::min(clock_.stop_steps, pause.steps)};
  checkpoints_.limit(goal);
  engine_->advance(goal);
  const Profile::Span span = engine_->profile().on_host("output");
  const ScopeTimer timer(summary_.seconds.output);
  outputs_->after_steps(finished());
}

std::string Run::reason_to_stop(double batch_seconds) const {
  std::string reason;
  const double soonest_end = watch_.seconds() + 1.5 * batch_seconds +
                             outputs_->seconds_for_frame() +
                             checkpoints_.seconds_for_next(options_.wall_time);
  if (options_.wall_time > 0 && soonest_end > options_.wall_time) {
    reason = "the wall time is used up";
  }
  if (options_.should_stop) {
    mpi::together([&] {
      if (options_.should_stop()) reason = "it was asked to stop";
    });
  }
  return mpi::first_text(reason);
}

void Run::report_progress() const {
  mpi::together([&] {
    if (options_.on_progress) options_.on_progress(progress());
  });
}

void Run::write_checkpoint() {
  const Profile::Span span = engine_->profile().on_host("checkpoint");
  outputs_->flush();
  History history{folder_.leg(),           clock_,
                  engine_->repairs(),      summary_.regrids,
                  outputs_->frames(),      outputs_->has_frame(),
                  summary_.initial_totals, summary_.regrid_gains,
                  summary_.entered_since};
  if (const Solver* solver = engine_->patch_solver()) {
    history.has_edited_fields = solver->has_edited_fields;
    history.greatest_size = solver->loop.stepper().greatest_size;
  }
  checkpoints_.write(history);
}

void Run::summarise(const std::filesystem::path& path) {
  engine_->describe();
  summary_.time = clock_.time;
  summary_.steps = clock_.steps;
  summary_.steps_locally =
      spec_.tetrahedra ? spec_.tetrahedra->steps_locally : clock_.steps_locally;
  summary_.ranks = mpi::size();
  summary_.largest_courant = clock_.largest_courant;
  std::ranges::copy(clock_.entered, summary_.entered.begin());
  summary_.repairs = engine_->repairs();
  Seconds& seconds = summary_.seconds;
  seconds.stepping = mpi::reduced(engine_->stepping_seconds(), MPI_MAX);
  seconds.checkpoints = checkpoints_.seconds();
  seconds.total = watch_.seconds();
  summary_.cell_updates_per_second =
      engine_->updates() > 0 ? engine_->updates() / seconds.stepping : 0;
  mpi::on_root([&] { write_summary(path / file_names::summary, spec_, summary_); });
}

}  // namespace hugoniot
