#include "device/profile.hpp"

#include <exception>

namespace hugoniot {
namespace {

Stamp stamp(Queue* queue) {
  if (queue != nullptr) return queue->stamp();
  return [now = std::chrono::steady_clock::now()] { return now; };
}

}  // namespace

Profile::Span::Span(Profile& profile, Queue* queue, Label label)
    : profile_(&profile), queue_(queue), label_(std::move(label)), start_(stamp(queue)) {}

Profile::Span::~Span() {
  if (profile_ == nullptr) return;
  try {
    profile_->ended_.push_back({std::move(label_), std::move(start_), stamp(queue_)});
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the queue's next call tells
  }
}

void Profile::begin() {
  ended_.clear();
  intervals_.clear();
  totals_.clear();
  origin_ = std::chrono::steady_clock::now();
}

void Profile::collect() {
  const auto seconds = [this](const Stamp& at) {
    return std::chrono::duration<double>(at() - origin_).count();
  };
  for (const Ended& span : ended_) {
    const double start = seconds(span.start);
    const double length = seconds(span.end) - start;
    auto& [label, total] = *totals_.try_emplace(span.label).first;
    total.seconds += length;
    ++total.count;
    if (intervals_.size() < most_intervals) intervals_.push_back({&label, start, length});
  }
  ended_.clear();
}

}  // namespace hugoniot
