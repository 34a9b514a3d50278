#include "device/library/command_compiler.hpp"

#include <xxhash.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/system.hpp"

namespace hugoniot {
namespace {

// FMA contraction is off so that every kernel gives the same bits. The two flags after it change no
// result: they let sqrt and selections vectorise.
const Names common_flags{"-std=c++20",          "-shared",           "-fPIC",
                         "-fvisibility=hidden", "-ffp-contract=off", "-fno-math-errno",
                         "-fno-trapping-math",  "-Wno-narrowing",    "-Werror=return-type"};

void append(Names& words, const Names& more) {
  words.insert(words.end(), more.begin(), more.end());
}

/// Writes the files into the folder, and returns a hash of their text.
unsigned long long write_sources(const std::vector<SourceFile>& files,
                                 const std::filesystem::path& folder) {
  XXH64_hash_t hash = 0;
  for (const SourceFile& file : files) {
    std::filesystem::create_directories((folder / file.name).parent_path());
    write_file(folder / file.name, file.text);
    hash = XXH3_64bits_withSeed(file.text.data(), file.text.size(), hash);
  }
  return hash;
}

/// Returns flags that make the loader search the `lib` beside the compiler's `bin`, also for
/// indirect dependencies.
Names runtime_flags(const std::string& compiler) {
  const auto found = find_program(compiler);
  if (!found) return {};
  return {"-Xlinker", "--disable-new-dtags",
          "-Xlinker", "-rpath",
          "-Xlinker", found->parent_path().parent_path() / "lib"};
}

/// Returns a flag that keeps the Bessel functions and their like out of libstdc++'s <cmath>.
/// Parsing them is half the work for a small program, and only a user's header could call them.
Names flags_for_headers(const Program& program) {
  const auto is_users = [](const SourceFile& header) { return !header.origin.empty(); };
  return std::ranges::any_of(program.headers, is_users) ? Names{}
                                                        : Names{"-D_GLIBCXX_BITS_SPECFUN_H"};
}

}  // namespace

Names CommandCompiler::command_in(const char* variable, const char* fallback) {
  std::istringstream text(environment(variable).value_or(""));
  const Names words(std::istream_iterator<std::string>(text), {});
  return words.empty() ? Names{fallback} : words;
}

Names CommandCompiler::flags() const {
  Names all = common_flags;
  append(all, toolchain_.flags);
  for (const auto& [family, flags] : toolchain_.family_flags) append(all, flags);
  return all;
}

std::optional<std::string> CommandCompiler::version() const {
  // The compiler is asked only on demand, since most ranks never compile.
  std::call_once(asked_, [this] {
    const auto answer = run_program({toolchain_.command[0], "--version"});
    // The user's options make another compiler, whose binaries the cache must keep apart.
    const Names options(toolchain_.command.begin() + 1, toolchain_.command.end());
    if (answer && answer->status == 0) version_ = answer->output + join(options);
  });
  return version_;
}

/// Returns the command line. The user's options come last, so they take precedence.
Names CommandCompiler::command_for(const std::string& version) const {
  Names words{toolchain_.command[0]};
  for (const auto& [family, flags] : toolchain_.family_flags) {
    if (version.find(family) != std::string::npos) append(words, flags);
  }
  append(words, common_flags);
  append(words, toolchain_.flags);
  if (toolchain_.has_runtime) append(words, runtime_flags(words[0]));
  append(words, {toolchain_.command.begin() + 1, toolchain_.command.end()});
  return words;
}

std::string CommandCompiler::compile(const Program& program) const {
  const TemporaryFolder folder;
  const auto hash = write_sources(all_sources(program, toolchain_.dialect), folder.path());
  const std::filesystem::path library = folder.path() / "program.so";
  Names command = command_for(version().value_or(""));
  append(command, flags_for_headers(program));
  append(command, {fmt::format("-DHUGONIOT_PROGRAM={}U", hash), "-I", folder.path(),
                   folder.path() / main_source, "-o", library});
  // These variables are unset, since headers found through them would not be in the cache's key.
  const Names include_paths{"CPATH", "CPLUS_INCLUDE_PATH"};
  auto finished = version() ? run_program(command, include_paths) : std::nullopt;
  if (!finished) {
    fail<InputError>(
        "no C++ compiler: {} cannot be run, and the kernels are not in the cache. Install it{}, "
        "name another in {}, or fill the cache elsewhere with 'hugoniot compile'",
        quote(command[0]), toolchain_.has_runtime ? "" : " (g++)", toolchain_.variable);
  }
  auto binary = try_read_file(library);
  if (finished->status == 0 && binary) return std::move(*binary);
  replace_all(finished->output, folder.path().string() + "/", "");
  reject_program(program, toolchain_.dialect, finished->output);
}

}  // namespace hugoniot
