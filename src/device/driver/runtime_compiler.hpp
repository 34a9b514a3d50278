// Compilation with NVRTC or hipRTC, which differ in little but names. `Rtc` is the function table.
#pragma once

#include <limits>
#include <mutex>

#include "device/driver/imports.hpp"

namespace hugoniot {

template <class Rtc>
class Compilation {
 public:
  void check(auto result) const {
    if (result != Rtc::success) fail("{} failed: {}", Rtc::name, rtc_.error_text(result));
  }

  Compilation(const Rtc& rtc, const Program& program) : rtc_(rtc) {
    const std::vector<SourceFile> files = all_sources(program, Rtc::dialect);
    std::vector<const char*> texts;
    std::vector<const char*> names;
    for (const SourceFile& file : files) {
      texts.push_back(file.text.c_str());
      names.push_back(file.name.c_str() +
                      (file.name.starts_with(stand_ins) ? stand_ins.size() : 0));
    }
    check(rtc_.create(&handle_, texts[0], names[0], static_cast<int>(files.size() - 1), &texts[1],
                      &names[1]));
  }
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;
  ~Compilation() { rtc_.destroy(&handle_); }

  auto run(const Names& flags) {
    std::vector<const char*> options;
    for (const std::string& flag : flags) options.push_back(flag.c_str());
    return rtc_.compile(handle_, static_cast<int>(options.size()), options.data());
  }

  std::string log() const {
    const std::string text = fetch(rtc_.log_size, rtc_.log);
    return text.substr(0, text.find('\0'));
  }
  std::string binary() const { return fetch(rtc_.binary_size, rtc_.binary); }

 private:
  std::string fetch(auto get_size, auto get) const {
    std::size_t size = 0;
    check(get_size(handle_, &size));
    std::string bytes(size, '\0');
    check(get(handle_, bytes.data()));
    return bytes;
  }

  const Rtc& rtc_;
  typename Rtc::Handle handle_ = nullptr;
};

template <class Rtc>
class RuntimeCompiler : public Compiler {
 public:
  /// `driver` is the latest major release whose binaries the GPU's driver loads.
  explicit RuntimeCompiler(std::string architecture, int driver = std::numeric_limits<int>::max())
      : architecture_(std::move(architecture)), driver_(driver) {}

  Traversal traversal() const override { return Traversal::work_groups; }
  bool has_tensor_cores() const override { return architecture_.starts_with("sm_90"); }
  std::string dialect() const override { return Rtc::dialect; }
  std::string target() const override { return architecture_; }
  Names flags() const override { return Rtc::flags(architecture_); }

  std::optional<std::string> version() const override {
    if (rtc() == nullptr) return std::nullopt;
    return fmt::format("{} {}", Rtc::name, rtc()->release());
  }

  std::string absence() const override { return rtc() == nullptr ? absence_ : ""; }

  bool accepts(std::string_view version) const override {
    return std::stoi(std::string(version.substr(version.find(' ')))) <= driver_;
  }

  std::string compile(const Program& program) const override {
    if (rtc() == nullptr) {
      fail<InputError>(
          "no GPU compiler for {}: {}. The cache has no such kernels either. Install one, or fill "
          "the cache with 'hugoniot compile' on a machine that has one",
          architecture_, absence_);
    }
    static std::mutex one_at_a_time;
    std::unique_lock turn(one_at_a_time, std::defer_lock);
    if (!Rtc::is_thread_safe) turn.lock();
    Compilation<Rtc> compilation(*rtc(), program);
    const auto result = Rtc::may_try(architecture_) ? compilation.run(flags()) : Rtc::bad_option;
    if (result == Rtc::bad_option) {
      fail<InputError>("{} cannot compile for {}", version().value_or(""), architecture_);
    }
    if (result == Rtc::bad_program) reject_program(program, Rtc::dialect, compilation.log());
    compilation.check(result);
    return compilation.binary();
  }

 private:
  /// Returns the compiler's library, loaded on first use, or null if it is missing.
  const Rtc* rtc() const {
    std::call_once(sought_, [this] {
      try {
        rtc_ = Rtc::find(architecture_, driver_);
      } catch (const DeviceUnavailable& reason) {
        absence_ = reason.what();
      }
    });
    return rtc_.get();
  }

  std::string architecture_;
  int driver_;
  mutable std::once_flag sought_;
  mutable std::unique_ptr<Rtc> rtc_;
  mutable std::string absence_;
};

}  // namespace hugoniot
