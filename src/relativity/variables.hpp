// Where the variables of `equations/einstein.hpp` lie in its state and among its diagnostics.
#pragma once

namespace hugoniot::relativity {

/// A vector or a symmetric tensor begins at that place.
namespace unknown {
inline constexpr int lapse = 0;
inline constexpr int shift = 1;
inline constexpr int w = 4;
inline constexpr int metric = 5;
inline constexpr int k_hat = 11;
inline constexpr int trace_free_curvature = 12;
inline constexpr int theta = 18;
}  // namespace unknown

namespace diagnostic {
inline constexpr int hamiltonian = 0;
inline constexpr int momentum = 1;
inline constexpr int psi4 = 4;
}  // namespace diagnostic

}  // namespace hugoniot::relativity
