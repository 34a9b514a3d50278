#pragma once

#include "schemes/added_terms.hpp"
#include "schemes/ghost_fill.hpp"
#include "schemes/sweeper.hpp"

namespace hugoniot {

/// A queue with the kernels of a step, and their temporaries. Lanes work side by side.
class Lane {
 public:
  /// It is one of `count` that share the memory for temporaries. The profile shows its name.
  Lane(const Station& on, Queue& in, std::string called, int count = 1);

  Profile::Span span(std::string_view what, std::string_view group = {}) const {
    return station.profile().in_queue(queue, name, what, group);
  }

  /// Makes a regrid's patches from that state. Those that leave the rank go to `outgoing`.
  void make_patches(const Part& part, std::span<const Transfer> transfers, Pool state, void* made,
                    void* outgoing = nullptr) const;

  const Station& station;
  Queue& queue;
  std::string name;
  Sweeper sweeper;
  AddedTerms added;
  GhostFill ghosts;
  Kernel<RepairArguments> repair;
  Kernel<RefluxArguments> reflux;
  Kernel<SurveyArguments> survey;
  Kernel<MaximaArguments> track_maxima;
  Kernel<TransferArguments> transfer;
};

}  // namespace hugoniot
