#include "stepping/patch_copies.hpp"

namespace hugoniot {
namespace {

/// Device buffers that hold some patches both packed and unpacked.
struct Conversion {
  Conversion(const Workspace& of, Index count)
      : workspace(of),
        patches(count),
        packed(of.device(), count * of.mesh().record_bytes()),
        unpacked(of.device(), count * of.mesh().unpacked_record_bytes()) {}

  void run(const std::string& kernel) const {
    workspace.queue().launch(workspace.kernel<ConversionArguments>(kernel),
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
  workspace.executor().copy_out(pool, first, count, conversion ? conversion->packed.data() : to);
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
  workspace.executor().copy_in(pool, first, count, from);
  queue.finish();
}

}  // namespace hugoniot
