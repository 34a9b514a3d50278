#include "mesh/tetrahedra/element.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/delivery.hpp"
#include "base/error.hpp"

namespace hugoniot::tetrahedra {
namespace {

std::vector<Label> lowest_of(std::vector<Label> labels) {
  constexpr std::size_t most_shown = 10;
  std::ranges::sort(labels, {}, &Label::number);
  labels.resize(std::min(labels.size(), most_shown));
  return labels;
}

}  // namespace

std::string Label::in_words() const {
  return fmt::format("element {}, near {}", number, place_in_words(near));
}

Culprits::Culprits(std::vector<Label> own) {
  own = mpi::deliver(std::move(own), [](const Label& label) {
    return static_cast<Bits>(label.number) % mpi::size();
  });
  std::ranges::sort(own, {}, &Label::number);
  own.erase(std::ranges::unique(own, {}, &Label::number).begin(), own.end());
  count_ = mpi::reduced<Index>(std::ssize(own), MPI_SUM);
  first_ = lowest_of(mpi::all_gather(lowest_of(std::move(own))));
}

std::string Culprits::numbers_in_words() const {
  std::vector<Index> numbers(first_.size());
  std::ranges::transform(first_, numbers.begin(), &Label::number);
  return fmt::format("{} element{} ({}{})", count_, count_ == 1 ? "" : "s",
                     fmt::join(numbers, ", "), count_ > std::ssize(first_) ? ", ..." : "");
}

std::string Culprits::in_words() const {
  return fmt::format("{}, {}near {}", numbers_in_words(), count_ > 1 ? "the first " : "",
                     place_in_words(first_[0].near));
}

void Culprits::refuse(const std::string& origin, std::string_view problem) const {
  if (any()) fail<InputError>("{}: {}: {}", origin, problem, in_words());
}

std::string place_in_words(const Vector3& x) {
  return fmt::format("x = {:.8g}, y = {:.8g}, z = {:.8g}", x[0], x[1], x[2]);
}

}  // namespace hugoniot::tetrahedra
