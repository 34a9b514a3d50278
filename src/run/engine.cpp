#include "run/engine.hpp"

#include "base/error.hpp"
#include "base/mpi.hpp"
#include "case/limits.hpp"

namespace hugoniot {

std::unique_ptr<Engine> make_engine(const Case& spec, const Checkpoint* source, Summary& summary,
                                    bool profiles) {
  return (spec.tetrahedra ? make_seismic_engine : make_patch_engine)(spec, source, summary,
                                                                     profiles);
}

void refuse_endless_run(const Case& spec, double time, double step) {
  if (spec.time.steps || !spec.time.end || step <= 0) return;
  const double steps = (*spec.time.end - time) / step;
  if (steps <= static_cast<double>(limits::steps)) return;
  fail<InputError>(
      "{}: steps of {:.3g} would take {:.1g} to the end; check the units of the case and its "
      "files, or give 'steps'",
      spec.time.origin, step, steps);
}

std::string in_words(const Device& device) {
  return device.back_end() + " (" + device.description() + ")";
}

void describe_device(const Device& device, const Traffic& traffic, Summary& summary) {
  summary.device = device.back_end();
  summary.hardware = device.description();
  summary.messages = mpi::reduced(traffic.messages, MPI_MAX);
  summary.message_bytes = mpi::reduced(traffic.bytes, MPI_MAX);
  summary.messages_staged = !device.mpi_reads_memory();
  summary.seconds.messages = mpi::reduced(traffic.seconds, MPI_MAX);
}

}  // namespace hugoniot
