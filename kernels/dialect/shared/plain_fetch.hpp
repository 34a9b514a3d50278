// A plain `fetch` and `load_anew`, for the dialects that have no instructions of their own for
// them.
#pragma once

namespace hugoniot::dialect {

template <class T>
void fetch(T* local, const T* global) {
  *local = *global;
}

template <class T>
T load_anew(const T* global) {
  return *global;
}

inline void await_own_fetches() {}

}  // namespace hugoniot::dialect
