// A GPU behind CUDA's driver API or HIP's runtime API, which mirror each other. `Api` is the
// function table of either one, and wraps the calls in which they differ.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "base/system.hpp"
#include "device/driver/imports.hpp"

namespace hugoniot {

/// Calls an MPIX query of Open MPI or MPICH by name. Returns false if the library lacks it.
inline bool mpi_affirms(const char* question) {
  const auto ask = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, question));
  return ask != nullptr && ask() != 0;
}

template <class Api>
class DriverDevice : public Device {
 public:
  explicit DriverDevice(const Placement& placement) {
    check<DeviceUnavailable>(table().init(0), "start, which needs a GPU and its driver");
    int count = 0;
    check<DeviceUnavailable>(table().count_devices(&count), "find a GPU");
    number_ = placement.choose(placement.type == "any" || placement.type == "gpu" ? count : 0);
    check<DeviceUnavailable>(table().get_device(&device_, number_), "find a GPU");
    compiler_ = table().compiler_for(device_);
    check<DeviceUnavailable>(table().open(&context_, device_), "open the GPU");
  }
  DriverDevice(const DriverDevice&) = delete;
  DriverDevice& operator=(const DriverDevice&) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): the constructor has already loaded the table
  ~DriverDevice() override { table().close(device_); }

  std::string back_end() const override { return lower_case(Api::name); }

  std::string description() const override {
    std::array<char, 256> name{};
    check(api().device_name(name.data(), name.size(), device_), "name the GPU");
    return fmt::format("{}, {}", name.data(), compiler_->target());
  }

  std::string identity() const override {
    typename Api::Uuid uuid{};
    check(api().device_uuid(&uuid, device_), "identify the GPU");
    return {std::begin(uuid.bytes), std::end(uuid.bytes)};
  }

  double available_memory() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(api().memory_info(&free, &total), "report its memory");
    return static_cast<double>(free);
  }

  bool shares_host_memory() const override { return false; }

  bool mpi_reads_memory() const override {
    const auto told = environment("HUGONIOT_GPU_AWARE_MPI");
    return told ? *told != "0" : Api::mpi_says_it_is_aware();
  }

  std::optional<DlpackDevice> dlpack_device() const override {
    return DlpackDevice{Api::dlpack_type, number_};
  }
  void await_libraries() const override { check(api().await_device(), "finish its work"); }

  Memory acquire(std::size_t bytes) override {
    typename Api::Address memory{};
    check(api().allocate(&memory, std::max<std::size_t>(bytes, 1)),
          "allocate " + format_bytes(static_cast<double>(bytes)));
    return {std::bit_cast<void*>(memory),
            [this](void* freed) { ignore(api().free(address(freed))); }};
  }

  Memory acquire_pinned(std::size_t bytes) override {
    void* memory = nullptr;
    check(api().allocate_pinned(&memory, std::max<std::size_t>(bytes, 1), Api::for_all_devices),
          "allocate pinned memory");
    return {memory, [this](void* freed) { ignore(api().free_pinned(freed)); }};
  }

  Memory pin(void* memory, std::size_t bytes) override {
    if (api().pin(memory, bytes, Api::for_all_devices) != Api::success) return {};
    return {memory, [this](void* pinned) { ignore(api().unpin(pinned)); }};
  }

  std::unique_ptr<Queue> make_queue() override { return std::make_unique<Stream>(*this, 0); }
  /// A lower number means a higher stream priority.
  std::unique_ptr<Queue> make_urgent_queue() override {
    return std::make_unique<Stream>(*this, -1);
  }
  const Compiler& compiler() const override { return *compiler_; }
  std::unique_ptr<Module> load(const std::string& binary) override {
    return std::make_unique<Kernels>(*this, binary);
  }

 private:
  static const Api& table() {
    static const Api imported;
    return imported;
  }

  /// Makes this GPU current and returns the table. The calling thread may have used another GPU.
  const Api& api() const {
    ignore(table().make_current(context_));
    return table();
  }

  template <class Kind = Error>
  static void check(typename Api::Result result, std::string_view action) {
    if (result != Api::success) {
      fail<Kind>("{} cannot {}: {}", Api::name, action, table().error_text(result));
    }
  }

  /// Discards a result. The next checked call meets the same failure.
  static void ignore(typename Api::Result /*result*/) {}

  // With unified addressing, the driver tells the kind of memory from the address.
  static auto address(const void* memory) { return std::bit_cast<typename Api::Address>(memory); }

  template <class Handle>
  using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, typename Api::Result (*)(Handle)>;

  struct Marker : Event {
    explicit Marker(const DriverDevice& on) : gpu(on) {}

    void wait() const override { check(gpu.api().await_event(event.get()), "finish its work"); }

    const DriverDevice& gpu;
    Owned<typename Api::Event> event{nullptr, table().destroy_event};
  };

  class Kernels;
  class Stream;

  int number_ = 0;
  typename Api::Device device_{};
  typename Api::Context context_{};
  std::unique_ptr<Compiler> compiler_;
};

template <class Api>
class DriverDevice<Api>::Kernels : public Module {
 public:
  Kernels(const DriverDevice& gpu, const std::string& binary) : gpu_(gpu) {
    typename Api::Module loaded = nullptr;
    check(gpu.api().load_module(&loaded, binary.data()), "load the compiled kernels");
    module_.reset(loaded);
  }

 private:
  KernelHandle find(const std::string& name) const override {
    const Api& api = gpu_.api();
    const std::string action = "prepare the kernel " + name;
    typename Api::Function function = nullptr;
    check(api.get_function(&function, module_.get(), name.c_str()), action);
    typename Api::Address exported{};
    std::size_t bytes = 0;
    check(api.get_global(&exported, &bytes, module_.get(), (name + "_shape").c_str()), action);
    Shape shape;
    check(api.download(&shape, exported, sizeof shape), action);
    require_room(name, shape, limit(Api::most_threads), limit(Api::most_local_bytes));
    check(api.allow_local_bytes(function, shape.local_bytes), action);
    return {function, shape};
  }

  int limit(auto attribute) const {
    int most = 0;
    check(gpu_.api().attribute(&most, attribute, gpu_.device_), "describe the GPU");
    return most;
  }

  const DriverDevice& gpu_;
  Owned<typename Api::Module> module_{nullptr, table().unload_module};
};

template <class Api>
class DriverDevice<Api>::Stream : public Queue {
 public:
  Stream(const DriverDevice& gpu, int priority) : gpu_(gpu) {
    typename Api::Stream created = nullptr;
    check(gpu.api().create_stream(&created, Api::non_blocking, priority), "create a stream");
    stream_.reset(created);
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) check(gpu_.api().copy(to, from, bytes, stream_.get()), "copy");
  }
  void copy_rows(Rows<void> to, Rows<const void> from, std::size_t bytes,
                 std::size_t count) override {
    if (bytes * count > 0) {
      check(gpu_.api().copy_rows(to, from, bytes, count, stream_.get()), "copy");
    }
  }
  void fill(void* memory, unsigned char byte, std::size_t bytes) override {
    check(gpu_.api().fill(address(memory), byte, bytes, stream_.get()), "fill memory");
  }
  bool is_asynchronous() const override { return true; }

  std::function<void()> prepare(std::function<void()> launches) override {
    if constexpr (Api::records_graphs) return record_graph(launches);
    return launches;
  }

  std::unique_ptr<Event> record() override { return mark(Api::untimed); }

  /// The GPU reports only the time between two events, in single precision, so stamps are relative
  /// to an origin that is renewed every 10 seconds.
  Stamp stamp() override {
    using std::chrono::steady_clock;
    if (!origin_ || steady_clock::now() - origin_time_ > std::chrono::seconds(10)) {
      origin_ = mark(Api::timed);
      origin_->wait();
      origin_time_ = steady_clock::now();
    }
    return [origin = origin_, since = origin_time_, marker = std::shared_ptr(mark(Api::timed))] {
      marker->wait();
      float elapsed = 0;
      check(table().elapsed_time(&elapsed, origin->event.get(), marker->event.get()),
            "time its work");
      return since + std::chrono::round<steady_clock::duration>(
                         std::chrono::duration<double, std::milli>(elapsed));
    };
  }

  void wait_for(const Event& event) override {
    check(
        gpu_.api().wait_for_event(stream_.get(), dynamic_cast<const Marker&>(event).event.get(), 0),
        "wait for an event");
  }
  void finish() override { check(gpu_.api().await_stream(stream_.get()), "finish its work"); }

 private:
  std::unique_ptr<Marker> mark(unsigned flags) {
    auto marker = std::make_unique<Marker>(gpu_);
    typename Api::Event event = nullptr;
    check(gpu_.api().create_event(&event, flags), "create an event");
    marker->event.reset(event);
    check(table().record_event(event, stream_.get()), "record an event");
    return marker;
  }

  /// Captures the launches as a graph, in which queues that fork and rejoin become branches.
  std::function<void()> record_graph(const std::function<void()>& launches) {
    constexpr const char* action = "record a graph";
    const Api& api = gpu_.api();
    check(api.begin_capture(stream_.get(), Api::capture_this_thread), action);
    launches();
    typename Api::Graph recorded = nullptr;
    check(api.end_capture(stream_.get(), &recorded), action);
    const Owned<typename Api::Graph> graph(recorded, api.destroy_graph);
    typename Api::Executable executable = nullptr;
    check(api.instantiate(&executable, graph.get(), 0), action);
    return [this, owned = std::shared_ptr(
                      Owned<typename Api::Executable>(executable, api.destroy_executable))] {
      check(gpu_.api().launch_graph(owned.get(), stream_.get()), "launch a graph");
    };
  }

  void start(const KernelHandle& kernel, Index items, const void* arguments) override {
    const Index groups = kernel.groups(items);
    if (groups > Api::most_groups(kernel.shape.threads)) {
      fail("{} cannot launch {} groups at once", Api::name, groups);
    }
    std::array<void*, 2> parameters{const_cast<void*>(arguments), &items};
    check(gpu_.api().launch(static_cast<typename Api::Function>(kernel.function), groups, 1, 1,
                            kernel.shape.threads, 1, 1, kernel.shape.local_bytes, stream_.get(),
                            parameters.data(), nullptr),
          "launch a kernel");
  }

  const DriverDevice& gpu_;
  Owned<typename Api::Stream> stream_{nullptr, table().destroy_stream};
  std::shared_ptr<Marker> origin_;
  Instant origin_time_;
};

}  // namespace hugoniot
