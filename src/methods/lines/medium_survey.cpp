#include "methods/lines/medium_survey.hpp"

namespace hugoniot {
namespace {

Index element_count(const Part& part) {
  return part.patch_count() * part.domain().patch_elements();
}

}  // namespace

MediumSurvey::MediumSurvey(const Workspace& workspace)
    : workspace_(workspace),
      has_kernel_(workspace.has_kernel("survey_medium")),
      kernel_(workspace.optional_kernel<lines::MediumArguments>("survey_medium")),
      findings_(workspace.device(), has_kernel_ ? 1 : 0) {}

void MediumSurvey::examine(Pool state, double duration) const {
  if (!has_kernel_) return;
  static constexpr lines::MediumFindings nothing;
  workspace_.queue().copy(findings_.data(), &nothing, sizeof nothing);
  workspace_.executor().visit({.reads_around = {state}}, [&](const Part& part) {
    part.queue().launch(kernel_, element_count(part),
                        {part.context, part.state(state), findings_.data(), duration});
  });
}

/// A linear equation keeps the survey's rate, so a single item copies it to the clock.
void MediumSurvey::limit_step(const Part& part, Pool state) const {
  if (!has_kernel_) return;
  part.queue().launch(kernel_, reads_state() ? element_count(part) : 1,
                      {part.context, part.state(state), findings_.data(), 0, true});
}

lines::MediumFindings MediumSurvey::findings() const {
  return has_kernel_ ? findings_.download(workspace_.queue(), 0, 1)[0] : lines::MediumFindings{};
}

}  // namespace hugoniot
