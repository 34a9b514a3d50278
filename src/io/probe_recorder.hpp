#pragma once

#include "io/probe_files.hpp"
#include "stepping/probe_source.hpp"

namespace hugoniot {

/// A source of readings, with the name of the file for each of its probes.
struct ProbeSet {
  ProbeSource* source;
  Names files;
};

Names files_of(const std::vector<Probe>& probes, std::string (*name_of)(const Probe&));

/// Gathers the readings of all ranks on the root, which writes them. Its calls are collective.
class ProbeRecorder {
 public:
  /// Makes the files end with the source's first reading, which is at `time`. Earlier rows stay.
  ProbeRecorder(const ProbeSet& probes, const RunFolder& folder, const Output& output, double time);

  bool is_full() const { return source_->is_full(); }
  /// Brings the files up to the current step.
  void flush();

 private:
  ProbeSource* source_;
  std::vector<ProbeFile> files_;
};

}  // namespace hugoniot
