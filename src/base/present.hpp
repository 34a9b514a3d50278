#pragma once

#include "base/error.hpp"

namespace hugoniot {

/// Returns the value of an optional that the caller has made sure of.
auto& present(auto& optional) {
  if (!optional) fail("internal error: a value is missing");
  return *optional;
}

}  // namespace hugoniot
