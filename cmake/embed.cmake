# Writes OUTPUT, which defines embedded_files() with the text of FILES, each relative to ROOT.
set(entries "")
foreach(file IN LISTS FILES)
  file(READ "${ROOT}/${file}" text)
  string(APPEND entries "    {\"${file}\", R\"embedded(${text})embedded\"sv},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"base/embedded.hpp\"

std::span<const hugoniot::EmbeddedFile> hugoniot::embedded_files() {
  // Measuring the texts would exceed the limits of a constant expression, so literals give their sizes.
  using namespace std::string_view_literals;
  static constexpr EmbeddedFile files[] = {
${entries}  };
  return files;
}
")
