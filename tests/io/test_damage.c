#include "io/damaged_snapshot.h"
#include "support/scratch.h"
#include "support/support.h"

Test(damage, a_damaged_snapshot_is_readable_or_refused_by_name, .init = start_mpi, .fini = end_mpi) {
  enter_scratch();
  unsigned seed = 7;
  int verdicts[3] = {0};
  for (int trial = 0; trial < 160; trial++) {
    uint8_t data[LAYOUT_BYTES + 3 * DAMAGE_BYTES];
    for (size_t i = 0; i < sizeof data; i++) data[i] = rand_r(&seed) >> 8;
    oco_error err = {0};
    const snapshot_verdict verdict = judge_damaged_snapshot(data, LAYOUT_BYTES + trial % 4 * DAMAGE_BYTES, &err);
    cr_expect_neq(verdict, READER_BROKEN, "in trial %d: %s", trial, err.message);
    verdicts[verdict]++;
  }
  cr_expect(verdicts[SNAPSHOT_READ] > 40 && verdicts[SNAPSHOT_REFUSED] > 40);
  remove_scratch();
}
