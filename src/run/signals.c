#include "run/signals.h"
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_bool caught;

static void note(int number) {
  (void)number;
  caught = true;
}

void oco_catch_signal(int number) {
  const struct sigaction action = {.sa_handler = note, .sa_flags = SA_RESTART | (number == SIGINT ? SA_RESETHAND : 0)};
  sigaction(number, &action, NULL);
}

bool oco_signal_caught(void) { return caught; }
