#include "schemes/workspace.hpp"

#include <algorithm>

#include "schemes/programs.hpp"

namespace hugoniot {
namespace {

std::vector<double> values_of(const std::vector<Constant>& constants) {
  std::vector<double> values(constants.size());
  std::ranges::transform(constants, values.begin(), &Constant::value);
  return values;
}

}  // namespace

Workspace::Workspace(const Case& spec, Device& device, const std::string& problem_binary)
    : spec_(spec),
      device_(device),
      mesh_(spec.domain, spec.equation.variables.unknown_count(), ghost_width(spec.scheme)),
      queue_(device.make_queue()),
      problem_(device.load(problem_binary)),
      table_(device, *queue_, mesh_.patches()),
      constants_(device, *queue_, values_of(spec.constants)),
      clock_(device, *queue_, {Clock{}}),
      pinned_clock_(device.allocate_pinned(sizeof(Clock))),
      context_{table_.data(), clock_.data(), constants_.data(), mesh_.grid(), {}} {
  std::ranges::copy(spec.equation.parameters, context_.parameters.values);
}

Memory Workspace::allocate_pool() const {
  const Index bytes =
      mesh_.pool_cells() * spec_.equation.variables.unknown_count() * spec_.compute.real_bytes();
  Memory pool = device_.allocate(bytes);
  // Touching it now places its pages near the threads that will use them.
  queue_->clear(pool.get(), bytes);
  return pool;
}

Clock Workspace::read_clock() const {
  queue_->copy(pinned_clock_.get(), clock_.data(), sizeof(Clock));
  queue_->finish();
  return *static_cast<const Clock*>(pinned_clock_.get());
}

void Workspace::write_clock(const Clock& clock) const {
  queue_->copy(clock_.data(), &clock, sizeof clock);
}

}  // namespace hugoniot
