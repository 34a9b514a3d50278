#include "run/run.hpp"

#include <algorithm>

#include "base/agreement.hpp"
#include "base/files.hpp"
#include "base/log.hpp"
#include "base/mpi.hpp"
#include "io/profile_files.hpp"
#include "run/checkpointer.hpp"
#include "run/outputs.hpp"
#include "run/restart.hpp"
#include "run/rounding_watch.hpp"
#include "run/solver.hpp"

namespace hugoniot {
namespace {

std::filesystem::path folder_of(const Case& spec, const RunOptions& options) {
  return options.output.empty() ? "output" / std::filesystem::path(spec.name) : options.output;
}

RunFolder::Use use_of(const RunOptions& options, const Checkpoint* source) {
  if (source == nullptr) return {options.overwrite, "", -1, options.profile};
  const History& history = source->header().history;
  return {options.overwrite, history.leg, history.clock.steps, options.profile};
}

std::optional<OffloadReport> of_all_ranks(std::optional<OffloadReport> own) {
  if (!own) return own;
  for (Index* value : {&own->batch, &own->queues}) *value = mpi::reduced(*value, MPI_MAX);
  for (Index* value :
       {&own->kept_patches, &own->host_patches, &own->bytes_to_device, &own->bytes_to_host}) {
    *value = mpi::reduced(*value, MPI_SUM);
  }
  return own;
}

class Run {
 public:
  Run(const Case& spec, const RunOptions& options, const Checkpoint* source, const Stopwatch& watch)
      : spec_(spec),
        options_(options),
        source_(source),
        watch_(watch),
        folder_(folder_of(spec, options), spec.output, use_of(options, source)),
        solver_(spec, source, summary_.seconds.compile, options.profile),
        loop_(solver_.loop),
        checkpoints_(spec, folder_, loop_, source),
        rounding_(spec, loop_),
        setup_traffic_(solver_.workspace.traffic()),
        setup_merging_(solver_.workspace.merging_seconds()) {}

  Result execute() {
    open_folder();
    try {
      begin();
      conclude(march());
    } catch (...) {
      const std::exception_ptr failure = mpi::share_failure(std::current_exception());
      record_failure(failure);
      std::rethrow_exception(failure);
    }
    const Statistics statistics = loop_.snapshot().statistics(!spec_.exact.empty());
    summary_.final = statistics;
    summarise();
    return {folder_.path(),
            loop_.time(),
            loop_.steps(),
            summary_.cell_updates_per_second,
            format_checksum(statistics.checksum),
            summary_.message,
            checkpoints_.latest(),
            finish_profile()};
  }

 private:
  std::string finish_profile() {
    if (!options_.profile) return "";
    solver_.profile.collect();
    return write_profile(folder_, solver_.profile);
  }

  void check_state() {
    loop_.check_state(source_ != nullptr ? "on the restart" : "before the first step");
  }

  void open_folder() {
    // A case that cannot start is no reason to lose an earlier run.
    if (folder_.holds_run()) check_state();
    if (folder_.continues()) check_same_probes(spec_, *source_);
    folder_.open();
    if (folder_.continues()) rewind_folder(folder_, spec_, *source_);
    mpi::on_root([this] { folder_.claim(file_names::summary); });
  }

  void begin() {
    mpi::on_root(
        [this] { replace_file(folder_.claim(file_names::resolved_case), spec_.resolved_text); });
    History history;
    if (source_ != nullptr) {
      history = source_->header().history;
    } else {
      history.initial_totals = loop_.snapshot().totals();
    }
    summary_.initial_totals = history.initial_totals;
    summary_.regrids = history.regrids;
    summary_.regrid_gains = history.regrid_gains;
    if (spec_.refinement && !spec_.refinement->follows_edges) {
      summary_.regrid_gains.resize(history.initial_totals.size());
    }
    summary_.seconds.setup = watch_.seconds() - summary_.seconds.compile;
    check_state();
    const ScopeTimer timer(summary_.seconds.output);
    outputs_ = std::make_unique<Outputs>(solver_.workspace, folder_, loop_,
                                         folder_.continues() ? history.frames : 0);
  }

  bool finished() const {
    return loop_.time() >= spec_.time.end.value_or(Clock::never) || loop_.out_of_steps();
  }

  /// Returns why it has stopped early, if it has.
  std::string march() {
    report_progress();
    if (options_.profile) MPI_Barrier(mpi::world());
    solver_.profile.begin();
    // With its regrid and its frame; the first frame tells how long those take.
    double longest_batch = summary_.seconds.output;
    while (!finished()) {
      const Stopwatch watch;
      if (std::string shortage = regrid_if_due(); !shortage.empty()) return shortage;
      advance();
      longest_batch = std::max(longest_batch, watch.seconds());
      if (checkpoints_.is_due()) write_checkpoint();
      report_progress();
      if (finished()) break;
      if (std::string reason = reason_to_stop(longest_batch); !reason.empty()) return reason;
    }
    return "";
  }

  std::string regrid_if_due() {
    if (!solver_.adaptive || !solver_.adaptive->is_due()) return "";
    const AdaptiveMesh::Outcome outcome = solver_.adaptive->regrid();
    if (outcome.changed) {
      ++summary_.regrids;
      for (std::size_t k = 0; k < outcome.gains.size(); ++k) {
        summary_.regrid_gains[k] += outcome.gains[k];
      }
      outputs_->after_regrid();
    }
    return outcome.shortage;
  }

  void advance() {
    TimeLoop::Goal goal{Clock::never, Clock::never, loop_.clock().stop_steps};
    if (solver_.adaptive) goal.last_step = solver_.adaptive->next_due();
    look_at_rounding();
    rounding_.limit(goal);
    outputs_->limit(goal);
    checkpoints_.limit(goal);
    loop_.advance(goal);
    const Profile::Span span = solver_.profile.on_host("output");
    const ScopeTimer timer(summary_.seconds.output);
    outputs_->after_steps(finished());
  }

  void look_at_rounding() {
    const ScopeTimer timer(summary_.seconds.output);
    rounding_.look_if_due();
  }

  std::string reason_to_stop(double batch_seconds) const {
    std::string reason;
    const double soonest_end =
        watch_.seconds() + 1.5 * batch_seconds + checkpoints_.seconds_for_next(options_.wall_time);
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

  void write_checkpoint() {
    const Profile::Span span = solver_.profile.on_host("checkpoint");
    outputs_->flush();
    checkpoints_.write({folder_.leg(), loop_.clock(), loop_.repairs(), summary_.regrids,
                        outputs_->frames(), summary_.initial_totals, summary_.regrid_gains});
  }

  void conclude(const std::string& reason_to_stop) {
    const bool stopped = !reason_to_stop.empty();
    if (stopped || spec_.checkpoints) write_checkpoint();
    if (stopped) {
      summary_.status = Summary::Status::stopped;
      summary_.message = reason_to_stop;
      return;
    }
    warn_if_never_refined();
    const ScopeTimer timer(summary_.seconds.output);
    outputs_->write_lines();
  }

  void warn_if_never_refined() const {
    const bool coarsest =
        static_cast<double>(solver_.workspace.mesh().all_cells()) == spec_.domain.cell_count();
    if (!spec_.refinement || summary_.regrids > 0 || !coarsest) return;
    warn(
        "no patch was ever refined; if an inlet or a source is narrower than the coarsest cells, "
        "cover it with refinement.region");
  }

  double regrid_seconds() const { return solver_.adaptive ? solver_.adaptive->seconds() : 0; }
  double stepping_seconds() const { return loop_.seconds() + regrid_seconds(); }

  void report_progress() const {
    const auto share = [](double done, double all) { return all > 0 ? done / all : 1; };
    const double of_time = spec_.time.end ? share(loop_.time(), *spec_.time.end) : 0;
    const double of_steps = spec_.time.steps ? share(static_cast<double>(loop_.steps()),
                                                     static_cast<double>(*spec_.time.steps))
                                             : 0;
    const double speed = loop_.updates() > 0 ? loop_.updates() / stepping_seconds() : 0;
    mpi::together([&] {
      if (options_.on_progress) {
        options_.on_progress({loop_.time(), loop_.steps(), std::max(of_time, of_steps), speed});
      }
    });
  }

  /// Describes the last state that stood. What cannot be saved must not hide the failure itself.
  void record_failure(const std::exception_ptr& failure) {
    summary_.status = Summary::Status::failed;
    summary_.message = mpi::message_of(failure);
    const auto attempt = [&](const auto& action) {
      try {
        mpi::guarded(action);
      } catch (const std::exception& error) {
        if (error.what() != summary_.message) warn(error.what());
      }
    };
    if (outputs_) attempt([&] { outputs_->flush(); });
    attempt([&] { summary_.final = loop_.snapshot().statistics(!spec_.exact.empty()); });
    attempt([&] { summarise(); });
  }

  void summarise() {
    const auto most = [](auto value) { return mpi::reduced(value, MPI_MAX); };
    const Workspace& workspace = solver_.workspace;
    const Traffic& traffic = workspace.traffic();
    summary_.time = loop_.time();
    summary_.steps = loop_.steps();
    summary_.patches_by_level = workspace.mesh().patches_by_level();
    summary_.ranks = mpi::size();
    summary_.messages = most(traffic.messages - setup_traffic_.messages);
    summary_.message_bytes = most(traffic.bytes - setup_traffic_.bytes);
    summary_.messages_staged =
        !solver_.device->is_open_to_mpi() && workspace.residency().is_resident();
    summary_.device = solver_.device->back_end();
    summary_.hardware = solver_.device->description();
    summary_.memory_bytes = solver_.peak_bytes();
    summary_.offload = of_all_ranks(workspace.residency().offload_report());
    summary_.residency = workspace.residency().name();
    summary_.stream = solver_.stream_report();
    summary_.allocations_in_steps = most(loop_.allocations());
    summary_.lost_share = rounding_.lost_share();
    summary_.largest_courant = loop_.clock().largest_courant;
    summary_.repairs = loop_.repairs();
    Seconds& seconds = summary_.seconds;
    seconds.stepping = most(stepping_seconds());
    seconds.regrid = most(regrid_seconds());
    seconds.messages = most(traffic.seconds - setup_traffic_.seconds);
    seconds.reductions = most(workspace.merging_seconds() - setup_merging_);
    seconds.checkpoints = checkpoints_.seconds();
    seconds.total = watch_.seconds();
    summary_.cell_updates_per_second = loop_.updates() > 0 ? loop_.updates() / seconds.stepping : 0;
    mpi::on_root([this] { write_summary(folder_.path() / file_names::summary, spec_, summary_); });
  }

  const Case& spec_;
  const RunOptions& options_;
  const Checkpoint* source_;
  const Stopwatch& watch_;
  Summary summary_;
  RunFolder folder_;
  Solver solver_;
  TimeLoop& loop_;
  Checkpointer checkpoints_;
  RoundingWatch rounding_;
  std::unique_ptr<Outputs> outputs_;
  Traffic setup_traffic_;
  double setup_merging_;
};

}  // namespace

Result run_case(const Case& spec, const RunOptions& options) {
  const Stopwatch watch;
  if (options.restart.empty()) return Run(spec, options, nullptr, watch).execute();
  const Checkpoint source = open_checkpoint(spec, options.restart, folder_of(spec, options));
  return Run(spec, options, &source, watch).execute();
}

}  // namespace hugoniot
