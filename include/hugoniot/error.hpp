#pragma once

#include <stdexcept>

namespace hugoniot {

/// A failure of the machine, such as a full disk, and the base of the two below.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The case is wrong, or asks for what this machine lacks. No output has been touched.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The state became inadmissible, or the time step collapsed.
class NumericalError : public Error {
 public:
  using Error::Error;
};

}  // namespace hugoniot
