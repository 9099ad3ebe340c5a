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
  sigset_t wanted; // a launcher may have left it blocked
  sigemptyset(&wanted);
  sigaddset(&wanted, number);
  pthread_sigmask(SIG_UNBLOCK, &wanted, NULL);
}

bool oco_signal_caught(void) { return caught; }
