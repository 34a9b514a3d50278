#include "device/compiler.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "base/embedded.hpp"
#include "base/error.hpp"

namespace hugoniot {
namespace {

bool mentions(const std::string& line, std::string_view text) {
  return line.find(text) != std::string::npos;
}

/// Extracts the errors, and the notes on the user's files, each with its quoted source lines.
/// Template instantiation traces are left out.
std::string errors_in(const std::string& log, const std::vector<SourceFile>& headers) {
  constexpr std::size_t most_lines = 15;
  Names kept;
  bool wanted = false;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line) && kept.size() < most_lines;) {
    const bool about_user = std::ranges::any_of(
        headers, [&](const SourceFile& header) { return line.starts_with(header.name); });
    wanted = mentions(line, "error") || mentions(line, "undefined reference") ||
             (about_user && mentions(line, "note:")) || (wanted && line.starts_with("  "));
    if (wanted) kept.push_back(fmt::format("{:.400}", line));
  }
  return kept.empty() ? log : join(kept, "\n");
}

/// Returns the name by which a file is included, or nothing for a file that no program includes.
std::optional<std::string> include_name(std::string_view path) {
  for (const std::string_view root : {"include/", "src/"}) {
    if (path.starts_with(root)) return std::string(path.substr(root.size()));
  }
  if (path.starts_with("kernels/") || path.starts_with("equations/shared/")) {
    return std::string(path);
  }
  return std::nullopt;
}

/// Returns the embedded headers, keyed by their include names.
const std::map<std::string, SourceFile>& embedded_headers() {
  static const auto all = [] {
    std::map<std::string, SourceFile> found;
    for (const EmbeddedFile& file : embedded_files()) {
      const auto name = include_name(file.path);
      if (!name) continue;
      found[name->starts_with(stand_ins) ? name->substr(stand_ins.size()) : *name] = {
          *name, std::string(file.text), ""};
    }
    return found;
  }();
  return all;
}

}  // namespace

std::vector<SourceFile> all_sources(const Program& program, std::string_view dialect) {
  const std::string opening = fmt::format("#include \"kernels/dialect/{}.hpp\"\n", dialect);
  std::vector<SourceFile> files{{main_source, opening + program.text, ""}};
  files.insert(files.end(), program.headers.begin(), program.headers.end());
  std::set<std::string> taken;
  for (std::size_t next = 0; next < files.size(); ++next) {
    std::istringstream lines(files[next].text);
    for (std::string line; std::getline(lines, line);) {
      const auto found = embedded_headers().find(included_by(line));
      if (found != embedded_headers().end() && taken.insert(found->first).second) {
        files.push_back(found->second);
      }
    }
  }
  return files;
}

void reject_program(const Program& program, std::string_view back_end, std::string log) {
  log = errors_in(log, program.headers);
  // A compiler that is killed or out of disk says "fatal error", which is not the user's fault.
  const auto blamed = [&](const SourceFile& header) {
    // A built-in equation may refuse a dimension.
    if (mentions(log, header.name) && mentions(log, "static assertion")) return true;
    return !header.origin.empty() && (mentions(log, header.name) || mentions(log, ": error") ||
                                      mentions(log, "undefined reference"));
  };
  if (!std::ranges::any_of(program.headers, blamed)) fail("the kernel compiler failed:\n{}", log);
  for (const SourceFile& header : program.headers) {
    if (!header.origin.empty()) replace_all(log, header.name, header.origin);
  }
  fail<InputError>("the equation does not compile{}:\n{}",
                   back_end == "host" ? "" : fmt::format(" for {}", back_end), log);
}

}  // namespace hugoniot
