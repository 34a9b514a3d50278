#include "run/idle_keys.hpp"

#include <fmt/format.h>

#include "base/log.hpp"

namespace hugoniot {
namespace {

void note_if(bool is_idle, std::string_view key, std::string_view reason) {
  if (is_idle) inform(fmt::format("{} has no effect {}", key, reason));
}

void note_keys_of_scheme(const Case& spec) {
  const Scheme& scheme = spec.scheme;
  for (const auto& [key, reason] : scheme.idle_keys) note_if(true, "scheme." + key, reason);
  note_if(spec.time.step && scheme.cfl != Scheme::default_cfl && scheme.discretises_equation,
          "scheme.cfl", "on a fixed time.step");
}

void note_keys_of_compute(const Compute& compute, std::string_view residency) {
  const std::string_view unless_offloaded = "unless the state is offloaded";
  const std::string_view unless_streamed = "unless the state is streamed";
  note_if(residency != "offload" && compute.batch, "compute.batch", unless_offloaded);
  note_if(residency != "offload" && compute.queues, "compute.queues", unless_offloaded);
  note_if(residency != "offload" && compute.skeleton_on_host, "compute.skeleton", unless_offloaded);
  note_if(residency != "stream" && compute.steps_per_pass, "compute.steps_per_pass",
          unless_streamed);
  note_if(residency != "stream" && !compute.scratch.empty(), "compute.scratch", unless_streamed);
  note_if(residency == "resident" && !compute.keep_on_device, "compute.keep_on_device",
          "while the state is resident");
}

}  // namespace

void note_idle_keys(const Case& spec, std::string_view residency) {
  note_keys_of_scheme(spec);
  note_keys_of_compute(spec.compute, residency);
}

}  // namespace hugoniot
