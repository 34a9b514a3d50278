#include <sys/utsname.h>

#include <fstream>
#include <mutex>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/system.hpp"
#include "device/host/host.hpp"

namespace hugoniot::host {
namespace {

class SystemCompiler : public Compiler {
 public:
  explicit SystemCompiler(Tuning tuning)
      : tuning_(tuning), command_(environment("HUGONIOT_CXX").value_or("c++")) {}

  Traversal traversal() const override { return Traversal::vector_loops; }

  std::string target() const override {
    utsname system{};
    uname(&system);
    if (tuning_ == Tuning::none) return system.machine;
    return join({system.machine, cpu_property("model name"), cpu_property("flags"),
                 cpu_property("Features")});
  }

  Names flags() const override {
    // Contraction is off so that vector and scalar code give the same bits. The two flags after it
    // change no result: they let sqrt and selections vectorise.
    Names all{"-std=c++20",          "-shared",           "-fPIC",
              "-fvisibility=hidden", "-ffp-contract=off", "-fno-math-errno",
              "-fno-trapping-math",  "-Wno-narrowing",    "-Werror=return-type",
              "-Wl,-z,defs"};
    if (tuning_ == Tuning::none) return all;
    all.insert(all.end(), {"-O3", "-march=native"});
#ifdef __x86_64__
    all.emplace_back("-mprefer-vector-width=512");
#endif
    return all;
  }

  std::optional<std::string> version() const override {
    // Only on demand, since most ranks never compile.
    std::call_once(asked_, [this] {
      const auto answer = run_program({command_, "--version"});
      if (answer && answer->succeeded) version_ = answer->output;
    });
    return version_;
  }

  std::string compile(const Program& program) const override {
    const TemporaryFolder folder;
    for (const SourceFile& file : all_sources(program, "host")) {
      std::filesystem::create_directories((folder.path() / file.name).parent_path());
      write_file(folder.path() / file.name, file.text);
    }
    const std::filesystem::path library = folder.path() / "program.so";
    Names command = flags();
    command.insert(command.begin(), command_);
    command.insert(command.end(),
                   {"-I", folder.path(), folder.path() / main_source, "-o", library});
    // Headers found through these would be missing from the cache's key.
    const Names include_paths{"CPATH", "CPLUS_INCLUDE_PATH"};
    auto finished = version() ? run_program(command, include_paths) : std::nullopt;
    if (!finished) {
      fail<InputError>(
          "no C++ compiler: {} cannot be run, and the kernels are not in the cache. Install g++, "
          "name a "
          "compiler in HUGONIOT_CXX, or fill the cache elsewhere with 'hugoniot compile'",
          quote(command_));
    }
    auto binary = try_read_file(library);
    if (finished->succeeded && binary) return std::move(*binary);
    replace_all(finished->output, folder.path().string() + "/", "");
    reject_program(program, finished->output);
  }

 private:
  Tuning tuning_;
  std::string command_;
  mutable std::once_flag asked_;
  mutable std::optional<std::string> version_;
};

}  // namespace

std::unique_ptr<Compiler> make_compiler(Tuning tuning) {
  return std::make_unique<SystemCompiler>(tuning);
}

std::string cpu_property(std::string_view label) {
  std::ifstream lines("/proc/cpuinfo");
  for (std::string line; std::getline(lines, line) && !line.empty();) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with(label) && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "";
}

}  // namespace hugoniot::host
