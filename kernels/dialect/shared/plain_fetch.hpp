// A plain `fetch`, for the dialects that have no asynchronous copy into local memory.
#pragma once

namespace hugoniot::dialect {

template <class T>
void fetch(T* local, const T* global) {
  *local = *global;
}

inline void await_own_fetches() {}

}  // namespace hugoniot::dialect
