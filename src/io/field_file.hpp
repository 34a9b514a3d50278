#pragma once

#include <filesystem>

#include "schemes/snapshot.hpp"

namespace hugoniot {

/// A time series in one VTKHDF file of type OverlappingAMR, with a box for each patch. The file
/// is closed, and complete, between two times.
class FieldFile {
 public:
  FieldFile(std::filesystem::path path, const Case& spec) : path_(std::move(path)), spec_(spec) {}

  void append(const Snapshot& snapshot);

 private:
  std::filesystem::path path_;
  const Case& spec_;
  bool started_ = false;
};

}  // namespace hugoniot
