// The implementation of <hugoniot/products.hpp>.
#include "base/error.hpp"
#include "case/case.hpp"
#include "device/kernel_cache.hpp"
#include "device/registry.hpp"
#include "products/chain.hpp"

namespace hugoniot::products {

struct Processor::State {
  std::unique_ptr<Device> device;
  std::unique_ptr<Queue> queue;
};

Processor::Processor(const std::string& device) : state_(std::make_shared<State>()) {
  if (find_name(Compute::back_ends(), lower_case(device)) < 0) {
    fail<InputError>("there is no device {}; {}", quote(device),
                     suggest(device, Compute::back_ends()));
  }
  try {
    state_->device = open_device(lower_case(device), {});
  } catch (const DeviceUnavailable& reason) {
    fail<InputError>("the device {} is unavailable: {}", quote(device), reason.what());
  }
  state_->queue = state_->device->make_queue();
}

std::shared_ptr<void> Processor::allocate(std::size_t bytes) const {
  struct Owner {
    std::shared_ptr<State> state;
    Memory memory;
  };
  const auto owner = std::make_shared<Owner>(Owner{state_, state_->device->allocate(bytes)});
  return {owner, owner->memory.get()};
}

void Processor::copy(void* to, const void* from, std::size_t bytes) const {
  state_->queue->copy(to, from, bytes);
  finish();
}

void Processor::finish() const { state_->queue->finish(); }

struct Chain::State {
  Processor processor;
  LoadedChain chain;

  State(Processor on, Recipe recipe, const std::string& binary)
      : processor(std::move(on)),
        chain(std::move(recipe), binary, *processor.state_->device, *processor.state_->queue) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  /// Waits, since the kernel may still be queued. A failure shows at the processor's next call.
  ~State() {
    try {
      processor.finish();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    }
  }
};

Chain::Chain(const Processor& processor, const std::string& formula, const Matrices& matrices,
             Precision precision) {
  const Device& device = *processor.state_->device;
  Recipe recipe(formula, matrices, precision, device.compiler());
  const std::string binary = compile_cached(device.compiler(), recipe.program());
  state_ = std::make_shared<State>(processor, std::move(recipe), binary);
}

void Chain::run(std::int64_t batches, const Operands& operands) const {
  if (batches < 0) fail<InputError>("a chain cannot run {} batches", batches);
  if (batches > 0) state_->chain.launch(batches, state_->chain.bind(operands));
}

}  // namespace hugoniot::products
