#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

namespace hugoniot {

using Colour = std::array<unsigned char, 3>;

inline constexpr Colour ink{30, 30, 30};

/// A rectangle in pixels, measured from the top left.
struct Box {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;

  int right() const { return left + width; }
  int bottom() const { return top + height; }
};

/// A picture, white at first. Whatever is drawn beyond its edges is cut off.
class Canvas {
 public:
  enum class Align : unsigned char { left, centre, right };

  Canvas(int width, int height);

  void fill(const Box& box, Colour colour);
  /// Draws a line just outside the box.
  void outline(const Box& box);
  /// Draws ASCII text, centred vertically on y.
  void text(int x, int y, std::string words, Align align);
  static int text_width(std::string words);

  void save_png(const std::filesystem::path& path) const;

 private:
  int width_;
  int height_;
  std::vector<Colour> pixels_;
};

}  // namespace hugoniot
