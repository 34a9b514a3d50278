#include "base/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "base/mpi.hpp"

namespace hugoniot {
namespace {

spdlog::logger& logger() {
  static spdlog::logger only = [] {
    spdlog::logger made("hugoniot", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern("%l: %v");
    return made;
  }();
  return only;
}

}  // namespace

void warn(std::string_view message) {
  if (mpi::is_root()) logger().warn(message);
}

void inform(std::string_view message) {
  if (mpi::is_root()) logger().info(message);
}

void warn_from_this_rank(std::string_view message) { logger().warn(message); }

}  // namespace hugoniot
