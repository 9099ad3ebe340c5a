#include "run/lock.h"
#include <errno.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/// A file that has lost its name was another job's until a moment ago, and a third may have made a new one.
static bool is_anothers(FILE *file) {
  struct stat about;
  if (flock(fileno(file), LOCK_EX | LOCK_NB) != 0) return errno == EWOULDBLOCK;
  return fstat(fileno(file), &about) == 0 && about.st_nlink == 0;
}

oco_status oco_lock_take(oco_lock *lock, const char *outdir, oco_error *err) {
  lock->path = oco_path_of("%s.ocotillo-lock", outdir);
  const oco_status status = oco_path_prepare(lock->path.text, err);
  if (status != OCO_OK) return status;
  FILE *file = fopen(lock->path.text, "ae");
  if (!file) return oco_path_fail_to_write(outdir, err);
  if (is_anothers(file)) {
    fclose(file);
    return oco_fail(err, OCO_ERR_IO, "another job is writing to outdir '%s'. Stop it, or choose another outdir",
                    outdir);
  }
  lock->file = file;
  return OCO_OK;
}

void oco_lock_release(oco_lock *lock) {
  if (!lock->file) return;
  unlink(lock->path.text);
  fclose(lock->file);
  lock->file = NULL;
}
