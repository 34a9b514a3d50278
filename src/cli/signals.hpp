#pragma once

namespace hugoniot {

/// From now on SIGTERM, SIGINT and their like only ask the run to stop. A second SIGINT ends it at
/// once.
void catch_stop_signals();

bool stop_signal_came();

}  // namespace hugoniot
