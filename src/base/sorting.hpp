#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <vector>

namespace hugoniot {

/// Sorts stably by an integer key. It replaces GCC 12's `stable_sort`, which warns under Clang 19.
template <class T>
void sort_stably(std::vector<T>& list, const auto& key_of) {
  std::map<int, std::vector<T>> by_key;
  for (T& each : list) by_key[std::invoke(key_of, each)].push_back(std::move(each));
  auto next = list.begin();
  for (auto& [key, alike] : by_key) next = std::ranges::move(alike, next).out;
}

}  // namespace hugoniot
