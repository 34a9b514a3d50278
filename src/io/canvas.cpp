#include "io/canvas.hpp"

#include <png.h>
#include <stb_easy_font.h>

#include <algorithm>

#include "base/error.hpp"

namespace hugoniot {
namespace {

constexpr int font_scale = 2;
constexpr int font_height = 7 * font_scale;

/// A vertex of the rectangles that stb_easy_font draws text with.
struct Corner {
  float x;
  float y;
  float z;
  std::array<unsigned char, 4> colour;
};

}  // namespace

Canvas::Canvas(int width, int height)
    : width_(width),
      height_(height),
      pixels_(static_cast<std::size_t>(width) * height, {255, 255, 255}) {}

void Canvas::fill(const Box& box, Colour colour) {
  for (int y = std::max(box.top, 0); y < std::min(box.bottom(), height_); ++y) {
    for (int x = std::max(box.left, 0); x < std::min(box.right(), width_); ++x) {
      pixels_[y * width_ + x] = colour;
    }
  }
}

void Canvas::outline(const Box& box) {
  for (const int y : {box.top - 1, box.bottom()}) fill({box.left - 1, y, box.width + 2, 1}, ink);
  for (const int x : {box.left - 1, box.right()}) fill({x, box.top, 1, box.height}, ink);
}

int Canvas::text_width(std::string words) { return font_scale * stb_easy_font_width(words.data()); }

void Canvas::text(int x, int y, std::string words, Align align) {
  constexpr std::size_t most_rectangles_per_letter = 16;
  std::vector<std::array<Corner, 4>> rectangles(most_rectangles_per_letter * words.size());
  rectangles.resize(
      stb_easy_font_print(0, 0, words.data(), nullptr, rectangles.data(),
                          static_cast<int>(rectangles.size() * sizeof rectangles[0])));
  const int left = x - static_cast<int>(align) * text_width(words) / 2;
  const auto scaled = [](float length) { return font_scale * static_cast<int>(length); };
  for (const auto& corners : rectangles) {
    const Corner& from = corners[0];
    const Corner& to = corners[2];
    fill({left + scaled(from.x), y - font_height / 2 + scaled(from.y), scaled(to.x - from.x),
          scaled(to.y - from.y)},
         ink);
  }
}

void Canvas::save_png(const std::filesystem::path& path) const {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = width_;
  image.height = height_;
  image.format = PNG_FORMAT_RGB;
  // Otherwise compressing a frame takes longer than a GPU needs to compute it.
  image.flags = PNG_IMAGE_FLAG_FAST;
  if (png_image_write_to_file(&image, path.c_str(), 0, pixels_.data(), 0, nullptr) == 0) {
    fail("cannot write {}: {}", path.string(), static_cast<const char*>(image.message));
  }
}

}  // namespace hugoniot
