// A libFuzzer target for the snapshot reader's own checks. It is fastest with TMPDIR in memory.
#include "io/damaged_snapshot.h"
#include "support/scratch.h"
#include <fcntl.h>

static void finish(void) {
  remove_scratch();
  MPI_Finalize();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static int home = -1; // the fuzzer's own paths are relative to it
  if (home < 0) {
    home = open(".", O_RDONLY);
    MPI_Init(NULL, NULL);
    enter_scratch();
    atexit(finish);
  }
  oco_error err = {0};
  if (chdir(scratch_folder) != 0) abort();
  const snapshot_verdict verdict = judge_damaged_snapshot(data, size, &err);
  if (fchdir(home) != 0) abort();
  if (verdict != READER_BROKEN) return 0;
  fprintf(stderr, "%s\n", err.message);
  abort();
}
