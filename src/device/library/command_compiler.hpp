#pragma once

#include <mutex>

#include "device/compiler.hpp"

namespace hugoniot {

/// A C++ compiler that runs as an external command and produces shared libraries.
class CommandCompiler : public Compiler {
 public:
  struct Toolchain {
    /// The environment variable that selects the compiler, and the command with the user's options.
    std::string variable;
    Names command;
    std::string dialect;
    Traversal traversal;
    std::string target;
    Names flags{};
    /// Flags that apply only if the compiler's version contains the given text.
    std::vector<std::pair<std::string, Names>> family_flags{};
    std::vector<Program> own_programs{};
    /// Whether the binaries need the runtime libraries that came with the compiler.
    bool has_runtime = false;
  };

  explicit CommandCompiler(Toolchain toolchain) : toolchain_(std::move(toolchain)) {}

  /// Returns the words of the environment variable, or else the fallback.
  static Names command_in(const char* variable, const char* fallback);

  Traversal traversal() const override { return toolchain_.traversal; }
  std::string dialect() const override { return toolchain_.dialect; }
  std::string target() const override { return toolchain_.target; }
  Names flags() const override;
  std::optional<std::string> version() const override;
  /// A compiler that fails with the user's options must say so, and not leave them out.
  bool accepts(std::string_view /*version*/) const override {
    return toolchain_.command.size() == 1 || !version();
  }
  std::string compile(const Program& program) const override;
  std::vector<Program> own_programs() const override { return toolchain_.own_programs; }

 private:
  Names command_for(const std::string& version) const;

  Toolchain toolchain_;
  mutable std::once_flag asked_;
  mutable std::optional<std::string> version_;
};

}  // namespace hugoniot
