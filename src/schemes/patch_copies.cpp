#include "schemes/patch_copies.hpp"

namespace hugoniot {
namespace {

/// Calls `copy(blocks, offset, bytes)` for each stretch of the patches that lies in one piece.
void for_stretches(const Workspace& workspace, Pool pool, Index first, Index count,
                   const auto& copy) {
  const Index bytes = workspace.mesh().block_bytes();
  for (Index done = 0; done < count;) {
    const Residency::Blocks blocks = workspace.residency().blocks(pool, first + done);
    const Index taken = std::min(blocks.count, count - done);
    copy(blocks.first, done * bytes, taken * bytes);
    done += taken;
  }
}

/// Room on the device for some patches in both forms.
struct Conversion {
  Conversion(const Workspace& of, Index count)
      : workspace(of),
        patches(count),
        packed(of.device(), count * of.mesh().block_bytes()),
        unpacked(of.device(), count * of.mesh().unpacked_block_bytes()) {}

  void run(const std::string& kernel) const {
    workspace.queue().launch(workspace.problem().kernel<ConversionArguments>(kernel),
                             patches * workspace.spec().domain.patch_cells(),
                             {packed.data(), unpacked.data()});
  }

  const Workspace& workspace;
  Index patches;
  DeviceArray<char> packed;
  DeviceArray<char> unpacked;
};

}  // namespace

void load_patches(const Workspace& workspace, Pool pool, Index first, Index count, void* to) {
  Queue& queue = workspace.queue();
  std::optional<Conversion> conversion;
  if (workspace.spec().compute.is_packed()) conversion.emplace(workspace, count);
  char* as_stored = conversion ? conversion->packed.data() : static_cast<char*>(to);
  for_stretches(workspace, pool, first, count, [&](void* blocks, Index at, Index bytes) {
    queue.copy(as_stored + at, blocks, bytes);
  });
  if (conversion) {
    conversion->run("decode");
    queue.copy(to, conversion->unpacked.data(), conversion->unpacked.size());
  }
  queue.finish();
}

void store_patches(const Workspace& workspace, Pool pool, Index first, Index count,
                   const void* from) {
  Queue& queue = workspace.queue();
  std::optional<Conversion> conversion;
  if (workspace.spec().compute.is_packed()) {
    conversion.emplace(workspace, count);
    queue.copy(conversion->unpacked.data(), from, conversion->unpacked.size());
    conversion->run("encode");
    from = conversion->packed.data();
  }
  for_stretches(workspace, pool, first, count, [&](void* blocks, Index at, Index bytes) {
    queue.copy(blocks, static_cast<const char*>(from) + at, bytes);
  });
  queue.finish();
}

}  // namespace hugoniot
