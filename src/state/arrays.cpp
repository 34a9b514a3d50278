#include "state/arrays.hpp"

#include "base/error.hpp"

namespace hugoniot {

CellFormat format_of(const Case& spec) {
  const Variables& variables = spec.equation.variables;
  const auto count = [](const auto& list) { return static_cast<int>(list.size()); };
  if (count(spec.scheme.carried_arrays) >= max_carried) {
    fail("a method may carry at most {} arrays", max_carried - 1);
  }
  CarriedSizes carried{{count(variables.maxima)}};
  for (int array = 1; const Names& components : spec.scheme.carried_arrays) {
    carried.of[array++] = count(components);
  }
  return {count(variables.unknowns), count(variables.fields), carried, spec.compute.real_bytes(),
          spec.compute.mantissa_bits};
}

ArrayList::ArrayList(const Case& spec, const CellFormat& format) {
  const Index cells = spec.domain.patch_cells();
  const auto block_of = [&](int values) { return cells * format.bytes_of(values); };
  // Each copy of the unknowns also holds the fields of its ghost cells.
  arrays_[Pool::unknowns] = {block_of(format.unknowns),
                             block_of(format.unknowns) + block_of(format.fields),
                             Pool::states + spec.scheme.spare_pools};
  // A regrid reads the old fields while it writes the new.
  arrays_[Pool::fields] = {block_of(format.fields), 0, spec.refinement ? 2 : 1};
  if (spec.scheme.has_marks) arrays_[Pool::marks] = {cells, cells, 1, false};
  for (int array = Pool::first_carried; const int values : format.carried.of) {
    arrays_[array++] = {block_of(values), 0, Pool::states};
  }
  for (int array = 0; array < Pool::max_arrays; ++array) {
    for (int copy = 0; arrays_[array].block_bytes > 0 && copy < arrays_[array].copies; ++copy) {
      if (copy == interim_state.copy && !spec.may_step_locally()) continue;
      pools_.push_back({array, copy});
      if (arrays_[array].is_in_record) lasting_.push_back({array, copy});
    }
  }
}

std::vector<Pool> ArrayList::of_state(Pool state) const {
  std::vector<Pool> found = lasting_;
  std::erase_if(found, [whole = PoolSet::whole(state)](Pool pool) { return !whole.has(pool); });
  return found;
}

Index ArrayList::offset_in_record(Pool pool) const {
  Index offset = 0;
  for (const Array& array : std::span(arrays_).first(pool.array)) {
    offset += array.is_in_record ? array.block_bytes : 0;
  }
  return offset;
}

Index ArrayList::bytes(Pool pool, PoolSize size) const {
  return size.patches * block_bytes(pool) + size.slabs * arrays_[pool.array].slab_bytes;
}

Index ArrayList::bytes(const std::vector<Pool>& pools, PoolSize size) const {
  Index sum = 0;
  for (const Pool pool : pools) sum += bytes(pool, size);
  return sum;
}

}  // namespace hugoniot
