#include <gtest/gtest.h>

#include "base/files.hpp"
#include "base/system.hpp"

namespace hugoniot {
namespace {

TEST(ControlGroups, TheTightestLimitOfEitherVersionHolds) {
  const TemporaryFolder folder;
  const auto put = [&](const std::filesystem::path& name, const char* text) {
    create_directories((folder.path() / name).parent_path());
    write_file(folder.path() / name, text);
  };
  const auto headroom = [&] {
    return control_group_headroom(folder.path() / "groups", folder.path());
  };
  put("groups", "5:cpuset:/\n4:memory:/job/step\n0::/job\n");
  put("job/memory.max", "max\n");
  put("memory/job/step/memory.limit_in_bytes", "9223372036854771712\n");
  put("memory/job/memory.limit_in_bytes", "8000\n");
  put("memory/job/memory.stat", "rss 1\ntotal_cache 5000\ntotal_rss 3000\n");
  EXPECT_EQ(headroom(), 5000);
  put("job/memory.max", "4000\n");
  put("job/memory.stat", "anon 100\n");
  EXPECT_EQ(headroom(), 3900);
}

}  // namespace
}  // namespace hugoniot
