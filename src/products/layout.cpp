#include "base/sorting.hpp"
#include "products/plan.hpp"

namespace hugoniot::products {
namespace {

/// Returns the steps from each tensor's first use to its last. Loads precede all steps, and stores
/// follow them.
std::vector<Range> lifetimes(const Plan& plan) {
  std::vector<Range> lives(plan.tensors.size());
  const int steps = static_cast<int>(plan.steps.size());
  const auto use = [&](int tensor, int step) {
    lives[tensor] = lives[tensor].around({step, step + 1});
  };
  for (int n = 0; n < steps; ++n) {
    use(plan.steps[n].to.tensor, n);
    for (const View input : plan.steps[n].inputs()) use(input.tensor, n);
  }
  for (int number = 0; const Tensor& tensor : plan.tensors) {
    if (tensor.is_loaded) use(number, -1);
    if (tensor.is_stored) use(number, steps);
    ++number;
  }
  return lives;
}

/// Places the tensors, largest first, each at the lowest offset that is free for its lifetime.
void place_tensors(Plan& plan) {
  const std::vector<Range> lives = lifetimes(plan);
  std::vector<int> order;
  for (int number = 0; number < std::ssize(plan.tensors); ++number) {
    if (plan.tensors[number].kind == Place::local) order.push_back(number);
  }
  sort_stably(order, [&](int n) { return -plan.tensors[n].memory().size(); });
  for (auto next = order.begin(); next != order.end(); ++next) {
    Tensor& tensor = plan.tensors[*next];
    const auto collides = [&](int other) {
      return lives[other].overlaps(lives[*next]) &&
             plan.tensors[other].memory().overlaps(tensor.memory());
    };
    for (auto other = order.begin();
         (other = std::find_if(order.begin(), next, collides)) != next;) {
      tensor.offset = plan.tensors[*other].memory().end;
    }
    plan.reals = std::max(plan.reals, tensor.memory().end);
  }
}

bool disturbs(const Plan& plan, const Step& writer, const Step& other) {
  const Range written = plan.tensors[writer.to.tensor].memory();
  const auto is_hit = [&](View view) {
    const Tensor& tensor = plan.tensors[view.tensor];
    return tensor.kind == Place::local && tensor.memory().overlaps(written);
  };
  return is_hit(other.to) || std::ranges::any_of(other.inputs(), is_hit);
}

/// Whether a step of one range must not overlap with a step of the other.
bool conflict(const Plan& plan, Range first, Range second) {
  return std::ranges::any_of(plan.steps_of(first), [&](const Step& earlier) {
    return std::ranges::any_of(plan.steps_of(second), [&](const Step& later) {
      return disturbs(plan, earlier, later) || disturbs(plan, later, earlier);
    });
  });
}

void drop_waits(Plan& plan) {
  for (int since_wait = 0; const Range next : plan.sums()) {
    if (next.first == 0) continue;
    const bool waits = conflict(plan, {since_wait, next.first}, next);
    plan.steps[next.first - 1].waits = waits;
    if (waits) since_wait = next.first;
  }
}

}  // namespace

void lay_out(Plan& plan) {
  // Odd pitches avoid bank conflicts between columns on a GPU.
  for (Tensor& tensor : plan.tensors) {
    tensor.pitch = tensor.kept.rows.size() | (plan.units == Units::vectors ? 0 : 1);
  }
  place_tensors(plan);
  drop_waits(plan);
}

}  // namespace hugoniot::products
