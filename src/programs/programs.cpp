#include "programs/programs.hpp"

#include "case/method.hpp"
#include "programs/problem_source.hpp"
#include "state/arrays.hpp"

namespace hugoniot {
namespace {

/// Returns the kernels that read or move the state, and do not depend on the case's expressions.
Program state_program(const Case& spec, Clips clips) {
  Names headers{"core/control", "sampling/inspect", "core/layers"};
  std::string body =
      kernel("finish_step", "FinishStep") + kernel("reduce_speeds", "ReduceSpeeds<Patches>") +
      kernel("sample", "SampleCells<Patches>") + kernel("record", "Record<Patches>") +
      kernel("pack", "MoveLayers<Patches, Way::pack>") +
      kernel("unpack", "MoveLayers<Patches, Way::unpack>");
  if (spec.compute.is_packed()) {
    headers.emplace_back("core/conversion");
    body += kernel("decode", "Decode<Patches>") + kernel("encode", "Encode<Patches>");
  }
  return make_program(spec, clips, headers, body);
}

Program results_program(const Case& spec, Clips clips) {
  std::string body = results_source(spec) + kernel("tally", "TallyPatch<Patches, Results>");
  if (!spec.equation.variables.maxima.empty()) {
    body += kernel("track_maxima", "TrackMaxima<Patches, Results>");
  }
  if (!spec.equation.variables.diagnostics.empty()) {
    body += kernel("diagnose", "SampleDiagnostics<Patches, Results>");
  }
  if (!spec.output.derived.empty() && !spec.output.probes.empty()) {
    body += kernel("record_derived", "RecordDerived<Patches, Results>");
  }
  if (!spec.output.history.empty()) {
    body += kernel("integrate", "Integrate<Patches, Results::History>");
  }
  return make_program(spec, clips, {"sampling/inspect", "sampling/integrals"}, body);
}

/// Returns the kernels that sample the fields: at the start, on a restart, and in a regrid.
Program fields_program(const Case& spec, Clips clips, KernelList list) {
  list.headers.insert(list.headers.begin(), "problem/initial");
  if (!spec.equation.fields.empty()) {
    list.text += kernel("renew_fields", "RenewFields<Patches, Fields>");
  }
  return make_program(spec, clips, list.headers, fields_source(spec) + list.text);
}

int gradient_depth_of(const Case& spec) {
  if (!spec.equation.has("gradient_flux") && !spec.solid) return 0;
  return spec.scheme.has_point_values ? spec.scheme.ghost_width : 1;
}

/// An element finds the derivatives along its faces from its own nodes.
Around around_of(const Case& spec) {
  if (gradient_depth_of(spec) > 0 && spec.scheme.nodes == 1) return Around::edges;
  return spec.scheme.reads_corners ? Around::box : Around::sides;
}

}  // namespace

Stencil stencil_of(const Case& spec) {
  return {format_of(spec),         spec.scheme.ghost_width,
          around_of(spec),         gradient_depth_of(spec),
          spec.may_step_locally(), spec.may_step_locally() ? spec.scheme.flux_registers : 0,
          spec.scheme.padding};
}

Binaries build_kernels(const Case& spec, const Compiler& compiler, Clips clips,
                       const Build& build) {
  auto [step, levels, fields, problem, local_steps, output] =
      spec.scheme.method->programs(spec, compiler.traversal());
  std::vector<Program> programs{make_program(spec, clips, step.headers, step.text),
                                state_program(spec, clips), results_program(spec, clips),
                                problem_program(spec, clips, problem)};
  if (spec.refinement || !spec.equation.fields.empty()) {
    programs.push_back(fields_program(spec, clips, fields));
  }
  if (spec.refinement) programs.push_back(make_program(spec, clips, levels.headers, levels.text));
  if (spec.may_step_locally()) {
    local_steps.add("core/control", "finish_level_step", "FinishLevelStep");
    local_steps.add("amr/blend", "blend_cells", "amr::BlendCells<Patches>");
    programs.push_back(make_program(spec, clips, local_steps.headers, local_steps.text));
  }
  if (!output.text.empty()) {
    programs.push_back(make_program(spec, clips, output.headers, output.text));
  }
  Binaries binaries;
  for (std::string& bytes : build_on_one_rank(compiler, programs, build)) {
    binaries.push_back({kernels_of(programs[binaries.size()]), std::move(bytes)});
  }
  return binaries;
}

}  // namespace hugoniot
