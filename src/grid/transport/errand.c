#include "grid/transport/errand.h"
#include "utils/driver.h"
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/// Returns whether the other thread has done so already. The later of the two frees the errand.
static bool let_go(oco_errand *errand) { return ++errand->released == 2; }

static void *run(void *argument) {
  oco_errand *errand = argument;
  if (oco_gpu_enter(&errand->failure) == OCO_OK) errand->call(errand, &errand->failure);
  if (let_go(errand)) {
    errand->undo(errand);
    free(errand);
  }
  return NULL;
}

oco_status oco_errand_run(oco_errand *errand, oco_alarm *alarm, bool *heard, oco_error *err) {
  pthread_t thread;
  *heard = false;
  if (pthread_create(&thread, NULL, run, errand) != 0) return oco_fail(err, OCO_ERR_MEMORY, "no memory for a thread");
  for (; errand->released == 0 && !*heard; usleep(200)) *heard = oco_alarm_listen(alarm, err) != OCO_OK;
  if (*heard && !let_go(errand)) {
    pthread_detach(thread);
    return OCO_ERR_DEVICE;
  }
  pthread_join(thread, NULL);
  if (*heard) {
    errand->undo(errand);
    free(errand);
    return OCO_ERR_DEVICE;
  }
  return errand->failure.code == OCO_OK ? OCO_OK : oco_fail(err, errand->failure.code, "%s", errand->failure.message);
}
