#include "tuned/tuned_case.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/log.hpp"
#include "base/mpi.hpp"
#include "case/limits.hpp"
#include "programs/program_text.hpp"
#include "run/case_device.hpp"
#include "tuned/settings.hpp"

namespace hugoniot::tune {
namespace {

/// Returns the measurements that the root loads, fastest first, on every rank.
std::vector<Measurement> stored_for(const std::filesystem::path& file, const std::string& device) {
  const std::string text = mpi::is_root() ? nlohmann::json(load(file, device)).dump() : "";
  auto all = nlohmann::json::parse(mpi::broadcast(text)).get<std::vector<Measurement>>();
  sort_by_merit(all);
  return all;
}

/// Returns whether the tuner varied a setting. One that the case fixed was never compared.
bool was_varied(const std::vector<Measurement>& all, auto Choice::* setting) {
  return std::ranges::any_of(
      all, [&](const Measurement& each) { return each.choice.*setting != all[0].choice.*setting; });
}

/// Applies the tuned settings to `compute`, and returns a description of each.
Names take_settings(const Choice& choice, const std::vector<Measurement>& all, bool may_set_kernel,
                    Compute& compute) {
  Names taken;
  const int flavour = find_name(Compute::flavours(), choice.kernel);
  if (may_set_kernel && flavour >= 0) {
    compute.flavour = static_cast<Compute::Flavour>(flavour);
    taken.push_back(fmt::format("kernel = \"{}\"", choice.kernel));
  }
  // The batch and the queues decide how many patches are kept, and so which the host computes.
  if (compute.skeleton_on_host && compute.keep_on_device) return taken;
  if (!compute.batch && choice.batch > 0 && was_varied(all, &Choice::batch)) {
    compute.first_batch = choice.batch;
    taken.push_back(fmt::format("batch = {} at first", choice.batch));
  }
  if (!compute.queues && choice.queues > 0 && choice.queues <= limits::queues &&
      was_varied(all, &Choice::queues)) {
    compute.first_queues = choice.queues;
    taken.push_back(fmt::format("queues = {}", choice.queues));
  }
  return taken;
}

void advise(const Choice& own, const Measurement* as_it_is, const Measurement& best,
            bool may_set_kernel) {
  std::string changes = advice_in_words(own, best);
  if (!may_set_kernel && best.choice.kernel != own.kernel) {
    changes += fmt::format("{}compute.kernel = \"{}\"", changes.empty() ? "" : " and ",
                           best.choice.kernel);
  }
  if (changes.empty()) return;
  if (as_it_is == nullptr) {
    inform(fmt::format("this case was not tuned as it runs now; it was fastest with {}", changes));
  } else if (as_it_is->seconds_per_step > least_gain * best.seconds_per_step) {
    inform(fmt::format("when this case was tuned, it was {:.2f} times as fast with {}",
                       as_it_is->seconds_per_step / best.seconds_per_step, changes));
  }
}

}  // namespace

std::string kind_of(const Device& device) {
  const std::string description = device.description();
  return fmt::format("{}: {}", device.back_end(), description.substr(0, description.find(',')));
}

bool was_tuned(const Case& spec) {
  std::error_code unreadable;
  return mpi::any(mpi::is_root() && exists(file_for(spec), unreadable));
}

std::optional<Case> tuned_case(const Case& spec) {
  if (!was_tuned(spec)) return std::nullopt;
  const std::unique_ptr<Device> device = device_of_case(spec);
  const std::vector<Measurement> all = stored_for(file_for(spec), kind_of(*device));
  if (all.empty()) return std::nullopt;
  const Choice own{
      mpi::size(), spec.domain.patch / spec.domain.nodes,
      Compute::flavours()[static_cast<int>(flavour_of(spec, device->compiler().traversal()))]};
  // With OpenMP, a flavour may round differently.
  const bool may_set_kernel = !spec.compute.flavour_is_given && device->back_end() != "openmp" &&
                              was_varied(all, &Choice::kernel);
  const auto fitting = std::ranges::find_if(all, [&](const Measurement& each) {
    return each.choice.ranks == own.ranks && each.choice.patch == own.patch &&
           (may_set_kernel || each.choice.kernel == own.kernel);
  });
  advise(own, fitting == all.end() ? nullptr : &*fitting, all[0], may_set_kernel);
  if (fitting == all.end()) return std::nullopt;
  Case tuned = spec;
  const Names taken = take_settings(fitting->choice, all, may_set_kernel, tuned.compute);
  if (!taken.empty()) inform("taking the tuned " + join(taken));
  return tuned;
}

}  // namespace hugoniot::tune
