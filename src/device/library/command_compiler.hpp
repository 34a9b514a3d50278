#pragma once

#include <mutex>

#include "device/compiler.hpp"

namespace hugoniot {

/// Runs a C++ compiler, whose binaries are shared libraries.
class CommandCompiler : public Compiler {
 public:
  struct Toolchain {
    /// The environment variable that chooses it, and the program with the user's own options.
    std::string variable;
    Names command;
    std::string dialect;
    Traversal traversal;
    std::string target;
    Names flags{};
    /// Each only for the compilers whose version has that text.
    std::vector<std::pair<std::string, Names>> family_flags{};
    std::vector<Program> own_programs{};
    /// Whether its binaries need the libraries that came with it.
    bool has_runtime = false;
  };

  explicit CommandCompiler(Toolchain toolchain) : toolchain_(std::move(toolchain)) {}

  /// The words of the variable, or else of the fallback.
  static Names command_in(const char* variable, const char* fallback);

  Traversal traversal() const override { return toolchain_.traversal; }
  std::string dialect() const override { return toolchain_.dialect; }
  std::string target() const override { return toolchain_.target; }
  Names flags() const override;
  std::optional<std::string> version() const override;
  std::string compile(const Program& program) const override;
  std::vector<Program> own_programs() const override { return toolchain_.own_programs; }

 private:
  Names command_for(const std::string& version) const;

  Toolchain toolchain_;
  mutable std::once_flag asked_;
  mutable std::optional<std::string> version_;
};

}  // namespace hugoniot
