// NVRTC and hipRTC, which differ in little but their names. `Rtc` is the table of one of them.
#pragma once

#include <mutex>

#include "device/driver/imports.hpp"

namespace hugoniot {

template <class Rtc>
class Compilation {
 public:
  static const Rtc& rtc() {
    static const Rtc table;
    return table;
  }

  static void check(auto result) {
    if (result != Rtc::success) fail("{} failed: {}", Rtc::name, rtc().error_text(result));
  }

  explicit Compilation(const Program& program) {
    const std::vector<SourceFile> files = all_sources(program, Rtc::dialect);
    std::vector<const char*> texts;
    std::vector<const char*> names;
    for (const SourceFile& file : files) {
      texts.push_back(file.text.c_str());
      names.push_back(file.name.c_str() +
                      (file.name.starts_with(stand_ins) ? stand_ins.size() : 0));
    }
    check(rtc().create(&handle_, texts[0], names[0], static_cast<int>(files.size() - 1), &texts[1],
                       &names[1]));
  }
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;
  ~Compilation() { rtc().destroy(&handle_); }

  auto run(const Names& flags) {
    std::vector<const char*> options;
    for (const std::string& flag : flags) options.push_back(flag.c_str());
    return rtc().compile(handle_, static_cast<int>(options.size()), options.data());
  }

  std::string log() const {
    const std::string text = fetch(rtc().log_size, rtc().log);
    return text.substr(0, text.find('\0'));
  }
  std::string binary() const { return fetch(rtc().binary_size, rtc().binary); }

 private:
  std::string fetch(auto get_size, auto get) const {
    std::size_t size = 0;
    check(get_size(handle_, &size));
    std::string bytes(size, '\0');
    check(get(handle_, bytes.data()));
    return bytes;
  }

  typename Rtc::Handle handle_ = nullptr;
};

template <class Rtc>
class RuntimeCompiler : public Compiler {
 public:
  explicit RuntimeCompiler(std::string architecture) : architecture_(std::move(architecture)) {}

  Traversal traversal() const override { return Traversal::work_groups; }
  std::string dialect() const override { return Rtc::dialect; }
  std::string target() const override { return architecture_; }
  Names flags() const override { return Rtc::flags(architecture_); }

  std::optional<std::string> version() const override {
    try {
      return fmt::format("{} {}", Rtc::name, Compilation<Rtc>::rtc().release());
    } catch (const DeviceUnavailable&) {
      return std::nullopt;
    }
  }

  std::string compile(const Program& program) const override {
    if (!version()) {
      fail<InputError>(
          "no GPU compiler: {} ({}) is not found, and the kernels are not in the cache. Install "
          "it, or fill the cache elsewhere with 'hugoniot compile --target {}'",
          Rtc::name, Rtc::file, architecture_);
    }
    static std::mutex one_at_a_time;
    std::unique_lock turn(one_at_a_time, std::defer_lock);
    if (!Rtc::is_thread_safe) turn.lock();
    Compilation<Rtc> compilation(program);
    const auto result = Rtc::may_try(architecture_) ? compilation.run(flags()) : Rtc::bad_option;
    if (result == Rtc::bad_option) {
      fail<InputError>("{} cannot compile for {}", version().value_or(""), architecture_);
    }
    if (result == Rtc::bad_program) reject_program(program, Rtc::dialect, compilation.log());
    Compilation<Rtc>::check(result);
    return compilation.binary();
  }

 private:
  std::string architecture_;
};

}  // namespace hugoniot
