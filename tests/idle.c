// Preloaded in tests with Debian's MPICH, whose ranks spin while they wait. With more ranks than cores, each message
// would cost a whole time slice. This stands before the poll of its transport, UCX, and naps once that has been idle.
#include <dlfcn.h>
#include <unistd.h>

unsigned ucp_worker_progress(void *worker) {
  enum { POLLS_BEFORE_A_NAP = 20 };
  static unsigned (*poll)(void *), idle;
  if (!poll) *(void **)&poll = dlsym(dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD), "ucp_worker_progress");
  const unsigned events = poll(worker);
  idle = events ? 0 : idle + 1;
  if (idle % POLLS_BEFORE_A_NAP == POLLS_BEFORE_A_NAP - 1) usleep(1);
  return events;
}
