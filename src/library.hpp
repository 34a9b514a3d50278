// The calls that `Simulation` and the Python module share. Each is collective and serialised.
#pragma once

#include <hugoniot/simulation.hpp>

#include "case/source.hpp"

namespace hugoniot {

class Run;

/// Runs a collective action while no other thread does, since MPI and HDF5 need that. Whatever it
/// throws is thrown on all ranks.
void in_turn(const std::function<void()>& action);

std::shared_ptr<const Case> load_case(const CaseSource& source);

// These functions apply the case's tuned settings.

Plan check_case(const std::shared_ptr<const Case>& spec);
std::string compile_case(const std::shared_ptr<const Case>& spec, const std::string& target);
/// The returned run must be used and destroyed within `in_turn`.
std::unique_ptr<Run> start_run(const std::shared_ptr<const Case>& spec, const RunOptions& options);

}  // namespace hugoniot
