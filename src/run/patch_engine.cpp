#include <fmt/ranges.h>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "base/mpi.hpp"
#include "base/stopwatch.hpp"
#include "io/field_file.hpp"
#include "io/hazard_maps.hpp"
#include "io/images.hpp"
#include "run/engine.hpp"
#include "run/equation_watch.hpp"
#include "run/history.hpp"
#include "run/idle_keys.hpp"
#include "run/patch_checkpoint.hpp"
#include "run/rounding_watch.hpp"
#include "run/solver.hpp"
#include "run/spacetime/spacetime_watch.hpp"
#include "run/wall_loads.hpp"
#include "stepping/cell_probes.hpp"

namespace hugoniot {
namespace {

std::string in_words(const StreamReport& plan, const Mesh& mesh) {
  const Domain& domain = mesh.domain();
  const StreamRates& rates = plan.rates;
  std::string text = fmt::format("{} step{} a pass from {}, in slabs of {} cells along {}",
                                 plan.steps_per_pass, plan.steps_per_pass == 1 ? "" : "s",
                                 plan.is_on_disk ? "the disk" : "the host's memory",
                                 plan.slab_thickness, axis_names[domain.dim - 1]);
  if (plan.tiles > 1) {
    text += fmt::format(" and {} tiles along {}", plan.tiles, axis_names[domain.dim - 2]);
  }
  text +=
      fmt::format("; the kernels do {:.4g} M updates/s, and each way the link moves {:.3g} GB/s",
                  domain.patch_cells() / rates.seconds_per_patch / 1e6, rates.link_both_ways / 1e9);
  return rates.disk > 0 ? fmt::format("{} and the disk {:.3g} GB/s", text, rates.disk / 1e9) : text;
}

std::string in_words(const std::vector<int>& steps_by_level) {
  if (steps_by_level.empty()) return "global";
  return fmt::format("local; from coarse to fine, the levels take {} steps",
                     fmt::join(steps_by_level, ", "));
}

void write_line(const RunFolder& folder, const Case& spec, const Line& line,
                const Snapshot& snapshot) {
  const std::vector<NamedVariable> variables = spec.equation.variables.shown();
  snapshot.gather(
      line.points,
      [&](Index i) {
        return mesh_point_at(snapshot.mesh(), point_on(line, snapshot.mesh().domain().chart, i));
      },
      variables,
      [&](Index first, const Samples& samples) {
        std::vector<double> rows;
        for (Index i = 0; i < samples.count; ++i) {
          std::ranges::copy(samples.in_cell(i, variables.size()), std::back_inserter(rows));
        }
        write_line_rows(folder, spec, line, first, rows);
      });
}

class PatchEngine : public Engine {
 public:
  PatchEngine(const Case& spec, const Checkpoint* source, Summary& summary, bool profiles)
      : spec_(spec),
        summary_(summary),
        solver_(spec, source, summary.seconds.compile, profiles),
        workspace_(solver_.workspace),
        loop_(solver_.loop),
        rounding_(spec, loop_),
        equation_watch_(spec, loop_),
        setup_traffic_(workspace_.traffic()),
        setup_merging_(workspace_.merging_seconds()) {
    summary_.regrid_gains = solver_.restart_gains;
    if (spec.spacetime) spacetime_.emplace(solver_, source);
    if (spec.time.residual) steady_.emplace(workspace_, loop_);
    if (spec.output.hazard) note_hazard_formats();
    note_idle_keys(spec, workspace_.executor().report().name);
  }

  const Clock& clock() const override { return loop_.clock(); }
  Profile& profile() override { return solver_.profile; }
  void check_state(std::string_view occasion) override {
    loop_.check_state(occasion);
    refuse_endless_run(spec_, loop_.time(), loop_.next_step());
    if (const std::string fault = objection_to_mesh(); !fault.empty()) throw InputError(fault);
  }

  double settled_share() const override { return steady_ ? steady_->settled_share() : 0; }

  Plan plan() override {
    const Mesh& mesh = workspace_.mesh();
    const ResidencyReport residency = workspace_.executor().report();
    const std::optional<StreamReport>& streamed = residency.stream;
    return {.device = in_words(*solver_.device),
            .equation = "",
            .cells = mesh.all_elements(),
            .patches = mesh.all_patches(),
            .memory_bytes = solver_.peak_bytes(),
            .first_step = loop_.next_step(),
            .residency = residency.name,
            .streaming = streamed ? in_words(*streamed, mesh) : "",
            .predicted_updates_per_second = streamed ? streamed->predicted_updates_per_second : 0,
            .stepping = in_words(loop_.work_by_level())};
  }

  std::string regrid_if_due() override {
    if (!solver_.adaptive || !solver_.adaptive->is_due()) return "";
    const AdaptiveMesh::Outcome outcome = solver_.adaptive->regrid();
    if (outcome.changed) {
      if (const std::string fault = objection_to_mesh(); !fault.empty()) {
        throw NumericalError("after a regrid, " + fault);
      }
      ++summary_.regrids;
      for (std::size_t k = 0; k < outcome.gains.size(); ++k) {
        summary_.regrid_gains[k] += outcome.gains[k];
      }
      if (probes_) probes_->locate();
    }
    return outcome.shortage;
  }

  void advance(Goal goal) override {
    if (solver_.adaptive) solver_.adaptive->limit(goal);
    if (probes_) goal.last_step = std::min(goal.last_step, probes_->last_step_with_room());
    look_at_rounding();
    rounding_.limit(goal);
    if (spacetime_) spacetime_->limit(goal);
    for (const HistoryFile& history : histories_) history.limit(goal);
    if (steady_) steady_->limit(goal);
    equation_watch_.limit(goal);
    goal.last_step = std::min(goal.last_step, loop_.stepper().next_check(loop_.steps()));
    solver_.advance(goal);
    const ScopeTimer timer(summary_.seconds.output);
    equation_watch_.look_if_due();
    if (steady_) steady_->look_if_due();
    loop_.stepper().check(loop_.clock());
    if (spacetime_) spacetime_->look_if_due();
  }

  double updates() const override { return loop_.updates(); }
  double stepping_seconds() const override {
    return loop_.seconds() + regrid_seconds() + solver_.seafloor_seconds;
  }
  Repairs repairs() const override { return loop_.repairs(); }
  Statistics statistics(bool with_errors) const override {
    return loop_.snapshot().statistics(with_errors);
  }

  void describe() const override {
    const auto most = [](auto value) { return mpi::reduced(value, MPI_MAX); };
    const Traffic& traffic = workspace_.traffic();
    describe_device(
        *solver_.device,
        {traffic.messages - setup_traffic_.messages, traffic.bytes - setup_traffic_.bytes,
         traffic.seconds - setup_traffic_.seconds},
        summary_);
    const ResidencyReport residency = workspace_.executor().report();
    summary_.messages_staged &= residency.sends_from_device;
    summary_.patches_by_level = workspace_.mesh().patches_by_level();
    summary_.memory_bytes = solver_.peak_bytes();
    summary_.residency = residency.name;
    summary_.offload = residency.offload;
    summary_.stream = residency.stream;
    summary_.allocations_in_steps = most(loop_.allocations());
    if (spacetime_) summary_.spacetime = spacetime_->report();
    summary_.lost_share = rounding_.lost_share();
    summary_.seconds.regrid = most(regrid_seconds());
    summary_.seconds.reductions = most(workspace_.merging_seconds() - setup_merging_);
  }

  std::vector<ProbeSet> open_probes() override {
    if (spacetime_) spacetime_->look_if_due();
    if (spec_.output.probes.empty()) return {};
    loop_.observe(probes_.emplace(workspace_, loop_.snapshot(), loop_.clock()));
    return {{&*probes_, files_of(spec_.output.probes, file_names::probe)}};
  }

  void write_tables(const RunFolder& folder) override {
    if (spacetime_) spacetime_->write_tables(folder);
    if (histories_.empty()) {
      histories_ = open_histories(spec_, loop_, steady_ ? &*steady_ : nullptr, folder);
    }
    for (HistoryFile& history : histories_) history.write_if_due();
  }

  void write_frame(const RunFolder& folder, int frame) const override {
    if (spec_.output.fields) {
      append_fields(folder.path() / file_names::fields, spec_, loop_.snapshot());
    }
    write_images(folder, spec_.output, loop_.snapshot(), frame);
  }
  void rewind_series(const std::filesystem::path& file, SeriesEnd end) const override {
    rewind_fields(file, spec_, end);
  }

  void write_results(const RunFolder& folder) override {
    for (HistoryFile& history : histories_) history.write();
    write_hazard(folder);
    write_wall(folder);
    warn_if_never_refined();
    if (steady_) steady_->warn_if_unsettled();
    tell_of_repairs();
    if (spacetime_) spacetime_->write_strain(folder);
    write_lines(folder);
  }
  void write_state(const RunFolder& folder) const override {
    append_fields(folder.path() / file_names::fields, spec_, loop_.snapshot());
    write_hazard(folder);
    write_wall(folder);
    write_lines(folder);
  }

  CheckpointBody checkpoint_body() const override {
    CheckpointBody body = body_of(loop_.snapshot());
    if (spacetime_) spacetime_->add_to(body);
    if (solver_.hazard) body.parts.push_back(solver_.hazard->checkpoint_part());
    return body;
  }

  Solver* patch_solver() override { return &solver_; }

 private:
  std::string objection_to_mesh() const { return loop_.stepper().objection_to_mesh(loop_.clock()); }
  double regrid_seconds() const { return solver_.adaptive ? solver_.adaptive->seconds() : 0; }

  void write_lines(const RunFolder& folder) const {
    for (const Line& line : spec_.output.lines) write_line(folder, spec_, line, loop_.snapshot());
  }

  void write_wall(const RunFolder& folder) const {
    if (!spec_.solid) return;
    const WallLoads loads(loop_.snapshot_of_fluxes());
    mpi::on_root([&] { loads.write(folder); });
  }

  void write_hazard(const RunFolder& folder) const {
    if (!solver_.hazard) return;
    HazardPatches patches = solver_.hazard->with_present(loop_.snapshot());
    mpi::on_root([&] { summary_.hazard = write_hazard_maps(folder, spec_, std::move(patches)); });
  }

  void look_at_rounding() {
    const ScopeTimer timer(summary_.seconds.output);
    rounding_.look_if_due();
  }

  void tell_of_repairs() const {
    const auto [first_order, shortened] = loop_.repairs();
    if (first_order + shortened < std::max<Index>(loop_.steps() / 10, 10)) return;
    inform(fmt::format(
        "of {} steps, {} were repaired with first-order fluxes in some cells, and {} were taken "
        "again shorter; that costs time, and sharpness there",
        loop_.steps(), first_order, shortened));
  }

  void warn_if_never_refined() const {
    const bool coarsest =
        static_cast<double>(workspace_.mesh().all_cells()) == spec_.domain.cell_count();
    if (!spec_.refinement || summary_.regrids > 0 || !coarsest) return;
    warn(
        "no patch was ever refined; if an inlet or a source is narrower than the coarsest cells, "
        "cover it with refinement.region");
  }

  const Case& spec_;
  Summary& summary_;
  Solver solver_;
  const Workspace& workspace_;
  TimeLoop& loop_;
  RoundingWatch rounding_;
  EquationWatch equation_watch_;
  std::optional<CellProbes> probes_;
  std::optional<SpacetimeWatch> spacetime_;
  std::optional<SteadyWatch> steady_;
  std::vector<HistoryFile> histories_;
  Traffic setup_traffic_;
  double setup_merging_;
};

}  // namespace

std::unique_ptr<Engine> make_patch_engine(const Case& spec, const Checkpoint* source,
                                          Summary& summary, bool profiles) {
  return std::make_unique<PatchEngine>(spec, source, summary, profiles);
}

}  // namespace hugoniot
