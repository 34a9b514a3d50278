#include "device/kernel_cache.hpp"

#include <xxhash.h>

#include <future>
#include <mutex>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/log.hpp"
#include "base/mpi.hpp"
#include "base/system.hpp"

namespace hugoniot {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view format_name = "hugoniot kernel 2";

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string key_of(const Compiler& compiler, const Program& program) {
  Names digests{digest(format_name), digest(compiler.target())};
  for (const std::string& flag : compiler.flags()) digests.push_back(digest(flag));
  for (const SourceFile& file : all_sources(program, compiler.dialect())) {
    digests.push_back(digest(file.name) + digest(file.text));
  }
  return digest(join(digests));
}

struct CacheEntry {
  /// The first line of the version of the compiler that made the binary.
  std::string maker;
  std::string binary;
};

/// Returns an entry's header line. The contents that follow are the maker's line and the binary.
std::string first_line(std::string_view key, std::string_view contents) {
  return fmt::format("{} {} {}\n", format_name, key, digest(contents));
}

std::optional<CacheEntry> read_entry(const fs::path& file, std::string_view key) {
  const std::string whole = try_read_file(file).value_or("");
  const std::string contents = whole.substr(whole.find('\n') + 1);
  if (!whole.starts_with(first_line(key, contents))) return std::nullopt;
  const std::size_t end = contents.find('\n');
  return CacheEntry{contents.substr(0, end), contents.substr(end + 1)};
}

void write_entry(const fs::path& file, std::string_view key, const CacheEntry& entry) {
  const std::string contents = entry.maker + "\n" + entry.binary;
  fs::create_directories(file.parent_path());
  replace_file(file, first_line(key, contents) + contents);
}

std::optional<std::string> read_any_binary(const fs::path& folder, std::string_view key,
                                           const Compiler& compiler) {
  std::error_code absent;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, absent)) {
    auto entry = read_entry(file.path(), key);
    if (entry && compiler.accepts(entry->maker)) return std::move(entry->binary);
  }
  return std::nullopt;
}

fs::path default_root() {
  if (const auto chosen = environment("HUGONIOT_CACHE")) return *chosen;
  if (const auto caches = environment("XDG_CACHE_HOME")) return fs::path(*caches) / "hugoniot";
  return fs::path(environment("HOME").value_or(".")) / ".cache" / "hugoniot";
}

Names build_all(const Compiler& compiler, const std::vector<Program>& programs,
                const Build& build) {
  std::vector<std::future<std::string>> jobs;
  jobs.reserve(programs.size());
  for (const Program& program : programs) {
    jobs.push_back(std::async(std::launch::async, [&] { return build(compiler, program); }));
  }
  Names binaries;
  for (std::future<std::string>& job : jobs) binaries.push_back(job.get());
  return binaries;
}

}  // namespace

KernelCache::KernelCache() : KernelCache(default_root()) {}

KernelCache::KernelCache(fs::path root) : root_(std::move(root)) {}

KernelCache::Binary KernelCache::get(const Compiler& compiler, const Program& program) const {
  const std::string key = key_of(compiler, program);
  const std::string version = compiler.version().value_or("");
  const fs::path file = root_ / key / digest(version);
  if (auto stored = read_entry(file, key)) return {std::move(stored->binary), ""};

  Binary binary;
  try {
    binary.bytes = compiler.compile(program);
  } catch (const Error&) {
    // If another compiler has built the same sources, the one here is only missing or too old.
    if (auto other = read_any_binary(root_ / key, key, compiler)) return {std::move(*other), ""};
    throw;
  }
  try {
    write_entry(file, key, {version.substr(0, version.find('\n')), binary.bytes});
  } catch (const std::exception& error) {
    binary.not_stored =
        fmt::format("the kernel cache {} cannot be written ({})", root_.string(), error.what());
  }
  return binary;
}

std::string compile_cached(const Compiler& compiler, const Program& program) {
  KernelCache::Binary binary = KernelCache().get(compiler, program);
  if (!binary.not_stored.empty()) {
    static std::once_flag warned;
    std::call_once(warned, warn_from_this_rank,
                   binary.not_stored + "; every run will compile again");
  }
  return std::move(binary.bytes);
}

Names build_on_one_rank(const Compiler& compiler, const std::vector<Program>& programs,
                        const Build& build) {
  if (mpi::size() == 1) return build_all(compiler, programs, build);
  // A rank that has failed on its way here must not meet the others in a different collective.
  mpi::together([] {});
  const mpi::Communicator alike =
      mpi::Communicator::with_key(compiler.target() + join(compiler.flags()));
  Names binaries(programs.size());
  mpi::together([&] {
    if (alike.rank() == 0) binaries = build_all(compiler, programs, build);
  });
  for (std::string& binary : binaries) binary = mpi::broadcast(binary, 0, alike.handle());
  return binaries;
}

}  // namespace hugoniot
