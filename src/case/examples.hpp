// The bundled cases, and the files that go with them.
#pragma once

#include "base/text.hpp"

namespace hugoniot {

struct Example {
  /// The name, such as "euler/sod". Other files keep their extension: "custom/isothermal.hpp".
  std::string name;
  std::string_view text;

  /// Returns the first comment line of the file.
  std::string_view title() const;
};

std::vector<Example> bundled_examples();

/// Finds an example by the end of its name, ignoring letter case. Throws InputError.
Example find_example(const std::string& name);

}  // namespace hugoniot
