#include "stepping/runtime.hpp"

#include <algorithm>
#include <utility>

#include "case/metric_tables.hpp"

namespace hugoniot {
namespace {

/// Uploads the constants, followed by the lookup tables and the kernels' tables.
DeviceArray<double> upload_constants(const Case& spec, Device& device, Queue& queue) {
  std::vector<double> values(spec.constants.size());
  std::ranges::transform(spec.constants, values.begin(), &Constant::value);
  DeviceArray<double> all(device, values.size() + spec.lookups.size() + spec.kernel_tables.size());
  double* next = all.data();
  for (const auto* part : {&std::as_const(values), &spec.lookups, &spec.kernel_tables}) {
    queue.copy(next, part->data(), part->size() * sizeof(double));
    next += part->size();
  }
  return all;
}

DeviceArray<double> upload_metric(const Domain& domain, Device& device, Queue& queue) {
  if (!domain.metric) return DeviceArray<double>(device);
  const std::span<const double> values = domain.metric->values();
  DeviceArray<double> all(device, values.size());
  queue.copy(all.data(), values.data(), values.size_bytes());
  return all;
}

}  // namespace

Runtime::Runtime(const Case& spec, Device& device, const Binaries& binaries, Profile& profile)
    : spec_(spec),
      arrays_(spec),
      device_(device),
      profile_(profile),
      queue_(device.make_queue()),
      constants_(upload_constants(spec, device, *queue_)),
      metric_(upload_metric(spec.domain, device, *queue_)),
      ranges_(device, *queue_, {spec.equation.traits.ranges}),
      sampling_tree_(device, *queue_, spec.sampling_tree),
      clocks_(device, *queue_,
              std::vector<Clock>(spec.may_step_locally() ? spec.domain.levels + 2 : 1)),
      pinned_clocks_(device.allocate_pinned(clocks_.span().size_bytes())),
      parameters_{{},
                  constants_.data(),
                  ranges_.data(),
                  spec.sampling_tree.empty() ? nullptr : sampling_tree_.data()} {
  std::ranges::copy(spec.equation.parameters, parameters_.values);
  if (const auto& water = spec.equation.water) {
    parameters_.crest_table = water->crest_table;
    parameters_.section_table = water->section_table;
  }
  for (const Binary& binary : binaries) {
    const std::shared_ptr<Module> module = device.load(binary.bytes);
    for (const std::string& name : binary.kernels) module_of_[name] = module;
  }
}

void Runtime::set_ranges(const Ranges& ranges) const {
  queue_->copy(ranges_.data(), &ranges, sizeof ranges);
  queue_->finish();
}

std::span<const Clock> Runtime::read_clocks(int first, int count) const {
  queue_->copy(pinned_clocks_.get(), clock_of(first), count * sizeof(Clock));
  queue_->finish();
  return {static_cast<const Clock*>(pinned_clocks_.get()), static_cast<std::size_t>(count)};
}

void Runtime::write_clock(const Clock& clock, int level) const { write_clocks({&clock, 1}, level); }

void Runtime::write_clocks(std::span<const Clock> clocks, int first) const {
  queue_->copy(clock_of(first), clocks.data(), clocks.size_bytes());
}

}  // namespace hugoniot
