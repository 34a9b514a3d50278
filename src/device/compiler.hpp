#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/source_file.hpp"
#include "base/text.hpp"

namespace hugoniot {

/// Source text that instantiates kernels. It may include the embedded headers and `headers`.
struct Program {
  std::string text;
  std::vector<SourceFile> headers;
};

/// Which of the tuned traversals suits a kind of device.
enum class Traversal : unsigned char { vector_loops, work_groups, single_cells };

/// Turns programs into binaries for one target, which need not be present.
class Compiler {
 public:
  virtual ~Compiler() = default;

  virtual Traversal traversal() const = 0;

  /// Whether the dialect has `TensorCore`, which multiplies small matrices in f64.
  virtual bool has_tensor_cores() const { return false; }

  /// Returns the name of the header in `kernels/dialect` that begins every program.
  virtual std::string dialect() const = 0;

  /// Identifies the hardware, as far as a binary depends on it.
  virtual std::string target() const = 0;

  virtual Names flags() const = 0;

  /// Returns the compiler's version, or nothing if this machine lacks the compiler.
  virtual std::optional<std::string> version() const = 0;

  /// Returns the reason why the compiler is missing.
  virtual std::string absence() const { return "its program cannot be run"; }

  /// Whether the device at hand can load what a compiler of that version has made.
  virtual bool accepts(std::string_view /*version*/) const { return true; }

  /// Returns the binary. Throws InputError if a user's file has a mistake or there is no compiler.
  /// May be called from several threads.
  virtual std::string compile(const Program& program) const = 0;

  /// Returns the programs, such as a plugin, that the back end needs before any kernel can run.
  virtual std::vector<Program> own_programs() const { return {}; }
};

/// The name of a program's main file in `all_sources`.
inline constexpr const char* main_source = "program.cpp";

/// The embedded headers in this folder stand in for the standard library, under its names.
inline constexpr std::string_view stand_ins = "kernels/dialect/stand_ins/";

/// Returns every file that compiling the program can read: the main file, which begins with the
/// dialect's header, then the program's headers, then the embedded headers that any of these
/// includes.
std::vector<SourceFile> all_sources(const Program& program, std::string_view dialect);

/// Throws the errors in a compiler's output. If a user's files are to blame, the exception is an
/// InputError that shows their original paths.
[[noreturn]] void reject_program(const Program& program, std::string_view back_end,
                                 std::string log);

}  // namespace hugoniot
