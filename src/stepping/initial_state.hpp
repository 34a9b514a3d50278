#pragma once

#include "stepping/workspace.hpp"

namespace hugoniot {

/// Fills a pool's patches from [initial]. Returns the additions that it leaves out, because their
/// shapes hit no cell. Collective; throws InputError.
std::vector<int> draft_initial_state(const Workspace& workspace, Pool pool);

/// Like `draft_initial_state`, but an addition that hits no cell is an error.
void fill_initial_state(const Workspace& workspace, Pool pool);

/// Replaces the fields of a stored state with those of the case, at `Runtime::field_time`.
void renew_fields(const Workspace& workspace, Pool pool, Renewal renewal);

/// Applies `Case::computed_initial` to a draft, which `fill_initial_state` does itself. Collective.
void compute_initial_state(const Workspace& workspace, Pool pool);

}  // namespace hugoniot
