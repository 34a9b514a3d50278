#pragma once

#include <filesystem>
#include <variant>

#include "data/lattice.hpp"

namespace hugoniot {

/// A column's number from 1, or its heading; by default the second of two.
using Column = std::variant<std::monostate, int, std::string>;

/// One column of a text file over the times in its first. Throws InputError.
Lattice read_series(const std::filesystem::path& file, const Column& column);

}  // namespace hugoniot
