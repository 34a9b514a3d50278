#include "run/hazard_record.hpp"

#include <numeric>

#include "base/agreement.hpp"
#include "base/mpi.hpp"

namespace hugoniot {
namespace {

constexpr const char* hazard_part = "hazard";

/// The start of a patch's row in a message or a checkpoint.
struct PatchHeading {
  double level;
  double x;
  double y;
  double time;

  static constexpr Index width = 4;

  PatchKey key() const {
    return {static_cast<int>(level), static_cast<int>(x), static_cast<int>(y)};
  }
};

PatchHeading heading_of(const PatchKey& key, const HazardPatch& patch) {
  return {1.0 * key[0], 1.0 * key[1], 1.0 * key[2], patch.time};
}

/// Adds some of the rank's patches, by their numbers.
void add_patches(const Snapshot& snapshot, const std::vector<int>& numbers, HazardPatches& all) {
  const Mesh& mesh = snapshot.mesh();
  const Case& spec = snapshot.workspace().spec();
  const Index cells = spec.domain.patch_cells();
  const int last = spec.equation.variables.cell_columns();
  std::array<int, HazardPatch::columns> columns{};
  std::iota(columns.begin(), columns.end(), last - hazard::count);
  columns[HazardPatch::bed] = spec.equation.column_of(spec.equation.fields[0]);
  std::vector<HazardPatch> patches(numbers.size(), {snapshot.workspace().field_time(),
                                                    std::vector<float>(columns.size() * cells)});
  snapshot.sample(
      std::ssize(numbers) * cells,
      [&](Index n) {
        return SamplePoint{mesh.patches()[numbers[n / cells]].start + static_cast<int>(n % cells)};
      },
      [&](Index first, const Samples& samples) {
        for (Index n = 0; n < samples.count; ++n) {
          float* to = &patches[(first + n) / cells].values[(first + n) % cells];
          for (Index k = 0; const int column : columns) {
            to[k++ * cells] = static_cast<float>(samples.of(column)[n]);
          }
        }
      });
  for (std::size_t n = 0; n < numbers.size(); ++n) {
    const auto& [level, position] = mesh.leaves().leaf(numbers[n]);
    add_patch(all, {level, position[0], position[1]}, std::move(patches[n]));
  }
}

HazardPatches on_root(HazardPatches own, Index width) {
  std::vector<PatchHeading> headings;
  std::vector<float> values;
  if (!mpi::is_root()) {
    for (const auto& [key, patch] : std::exchange(own, {})) {
      headings.push_back(heading_of(key, patch));
      values.insert(values.end(), patch.values.begin(), patch.values.end());
    }
  }
  values = mpi::gather(values);
  for (const float* first = values.data(); const PatchHeading& heading : mpi::gather(headings)) {
    add_patch(own, heading.key(), {heading.time, {first, first + width}});
    first += width;
  }
  return own;
}

}  // namespace

void HazardRecord::keep(const Snapshot& snapshot, const Adaptation& plan) {
  constexpr int children = 4;
  std::vector<int> numbers;
  for (const Transfer& transfer : plan.transfers) {
    if (transfer.change > 0 && transfer.child == 0) numbers.push_back(transfer.source);
    for (int n = 0; transfer.change < 0 && n < children; ++n) {
      numbers.push_back(transfer.source + n);
    }
  }
  add_patches(snapshot, numbers, patches_);
}

HazardPatches HazardRecord::with_present(const Snapshot& snapshot) const {
  std::vector<int> numbers(snapshot.mesh().patches().size());
  std::iota(numbers.begin(), numbers.end(), 0);
  HazardPatches all = patches_;
  add_patches(snapshot, numbers, all);
  return on_root(std::move(all), width_);
}

CheckpointPart HazardRecord::checkpoint_part() const {
  const auto all = std::make_shared<const HazardPatches>(on_root(patches_, width_));
  const auto supply = [all](const CheckpointPart::Write& write) {
    mpi::on_root([&] {
      for (Index number = 0; const auto& [key, patch] : *all) {
        const auto [level, x, y, time] = heading_of(key, patch);
        std::vector<double> row{level, x, y, time};
        row.insert(row.end(), patch.values.begin(), patch.values.end());
        write(number++, 1, row.data());
      }
    });
  };
  return {hazard_part,
          H5T_IEEE_F64LE,
          mpi::from_root(std::ssize(*all)),
          {H5T_NATIVE_DOUBLE, PatchHeading::width + width_},
          supply};
}

void HazardRecord::restore(const Checkpoint& checkpoint) {
  checkpoint.read_part(hazard_part, [&](PartReader& reader) {
    std::vector<double> row(PatchHeading::width + width_);
    for (Index number = mpi::rank(); number < reader.table().rows(); number += mpi::size()) {
      reader.read(number, 1, {H5T_NATIVE_DOUBLE, std::ssize(row)}, row.data());
      const PatchHeading heading{row[0], row[1], row[2], row[3]};
      add_patch(patches_, heading.key(),
                {heading.time, {row.begin() + PatchHeading::width, row.end()}});
    }
  });
}

}  // namespace hugoniot
