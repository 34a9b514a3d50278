#pragma once

#include "subgrid/subsampler.hpp"

namespace hugoniot {

/// Returns far fewer samples, by replacing each group of fine samples with its centroid wherever
/// the values there equal the group's mean. To follow a profile, groups are first halved `halvings`
/// times.
std::vector<Subsample> merged_samples(Subsampler& sampler, const Cut& cut,
                                      const std::vector<Subsample>& fine, int halvings);

}  // namespace hugoniot
