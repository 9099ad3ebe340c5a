// The signals that ask a run to stop with a checkpoint.
#pragma once
#include <stdbool.h>

/// From now on the signal is noted, and no longer ends the process. A second SIGINT does.
void oco_catch_signal(int number);

/// Whether this process has had one.
bool oco_signal_caught(void);
