#pragma once

namespace hugoniot {

/// Makes SIGTERM, SIGINT and similar signals ask the run to stop. A second SIGINT ends it at once.
void catch_stop_signals();

bool stop_signal_came();

}  // namespace hugoniot
