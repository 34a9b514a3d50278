// What every back end must do.
#include <gtest/gtest.h>

#include <hugoniot/error.hpp>
#include <map>
#include <numeric>

#include "device/array.hpp"
#include "device/registry.hpp"

namespace hugoniot {
namespace {

struct Numbers {
  Bits* values;
};

constexpr const char* kernels = R"(
#include "kernels/each_item.hpp"
using namespace hugoniot;
struct Numbers { Bits* values; };
struct Double : EachItem<Double, Numbers> {
  static void apply(const Numbers& numbers, Index item) { numbers.values[item] *= 2; }
};
// Counts the visits of each item near a multiple of 2^30, in 32 counters for each multiple.
struct Visit : EachItem<Visit, Numbers> {
  static void apply(const Numbers& numbers, Index item) {
    const Index near = (item + 8) & ((1 << 30) - 1);
    if (near < 32) ++numbers.values[((item + 8) >> 30) * 32 + near];
  }
};
HUGONIOT_KERNEL(twice, Double)
HUGONIOT_KERNEL(visit, Visit)
)";

class BackEnd : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    try {
      device = open_device(GetParam(), {});
    } catch (const DeviceUnavailable& reason) {
      GTEST_SKIP() << reason.what();
    }
    static std::map<std::string, std::string> binaries;
    if (!binaries.contains(GetParam())) {
      binaries[GetParam()] = device->compiler().compile({kernels, {}});
    }
    loaded = device->load(binaries[GetParam()]);
    queue = device->make_queue();
  }

  std::unique_ptr<Device> device;
  std::unique_ptr<Module> loaded;
  std::unique_ptr<Queue> queue;
};

TEST_P(BackEnd, LaunchesReachEveryItemAndNoMore) {
  std::vector<Bits> values(5000);
  std::iota(values.begin(), values.end(), 1);
  const DeviceArray<Bits> array(*device, *queue, values);
  queue->launch(loaded->kernel<Numbers>("twice"), 4999, {array.data()});
  for (int i = 0; i < 4999; ++i) values[i] *= 2;
  EXPECT_EQ(array.download(*queue, 0, 5000), values);
}

TEST_P(BackEnd, AnEventOrdersTwoQueues) {
  constexpr std::size_t count = 1 << 22;
  const Memory pinned = device->allocate_pinned(count * sizeof(Bits));
  auto* values = static_cast<Bits*>(pinned.get());
  std::iota(values, values + count, 0);
  const DeviceArray<Bits> array(*device, count);
  const std::unique_ptr<Queue> uploads = device->make_queue();
  uploads->copy(array.data(), values, count * sizeof(Bits));
  queue->wait_for(*uploads->record());
  queue->launch(loaded->kernel<Numbers>("twice"), count, {array.data()});
  queue->copy(values, array.data(), count * sizeof(Bits));
  queue->record()->wait();
  EXPECT_EQ(std::accumulate(values, values + count, Bits{0}), count * (count - 1));
}

TEST_P(BackEnd, PreparedLaunchesRunOnceForEachCall) {
  const DeviceArray<Bits> array(*device, *queue, {1});
  const auto kernel = loaded->kernel<Numbers>("twice");
  const auto quadruple = queue->prepare([&] {
    for (int i = 0; i < 2; ++i) queue->launch(kernel, 1, {array.data()});
  });
  for (int i = 0; i < 3; ++i) quadruple();
  EXPECT_EQ(array.download(*queue, 0, 1)[0], 64);
}

TEST_P(BackEnd, ALaunchCountsPast32Bits) {
  const DeviceArray<Bits> visits(*device, 96);
  queue->clear(visits.data(), 96 * sizeof(Bits));
  queue->launch(loaded->kernel<Numbers>("visit"), (Index{1} << 31) + 17, {visits.data()});
  std::vector<Bits> expected(96, 0);
  std::fill(expected.begin() + 8, expected.begin() + 64 + 8 + 17, 1);
  EXPECT_EQ(visits.download(*queue, 0, 96), expected);
}

TEST_P(BackEnd, FailuresAreErrors) {
  EXPECT_THROW(device->allocate(std::size_t{1} << 60), Error);
  EXPECT_THROW(loaded->kernel<Numbers>("absent"), Error);
  EXPECT_THROW(
      device->compiler().compile({"#include \"mine.hpp\"", {{"mine.hpp", "not C++", "/a.hpp"}}}),
      InputError);
}

INSTANTIATE_TEST_SUITE_P(Devices, BackEnd, testing::Values("host", "cuda"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace hugoniot
