#include "base/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "base/mpi.hpp"

namespace hugoniot {

void warn(std::string_view message) {
  if (mpi::is_root()) warn_from_this_rank(message);
}

void warn_from_this_rank(std::string_view message) {
  static spdlog::logger logger = [] {
    spdlog::logger made("hugoniot", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern("%l: %v");
    return made;
  }();
  logger.warn(message);
}

}  // namespace hugoniot
