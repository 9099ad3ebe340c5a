#include "run/origin.h"
#include <libgen.h>
#include <ocotillo/ranks.h>
#include <string.h>
#include <sys/stat.h>

static const char schedule_attribute[] = "output_schedule";

static oco_status share_inventory(MPI_Comm comm, const oco_config *config, oco_inventory *inventory, oco_error *err) {
  const oco_status status =
      oco_agree(comm, oco_rank(comm) == 0 ? oco_outdir_survey(config, inventory, err) : OCO_OK, err);
  MPI_Bcast(inventory, sizeof *inventory, MPI_BYTE, 0, comm);
  return status;
}

static oco_status open_saved(MPI_Comm comm, const oco_config *config, oco_saved saved, oco_start *file,
                             oco_error *err) {
  return oco_start_open(comm, oco_saved_path(config, saved).text, file, err);
}

/// Cholla marks no snapshot as whole. One of ours without its mark was cut off, and is written again.
static bool open_chollas(MPI_Comm comm, const oco_config *config, oco_saved saved, oco_start *file) {
  if (open_saved(comm, config, saved, file, NULL) == OCO_OK && !file->run_id) return true;
  oco_start_close(file);
  *file = (oco_start){0};
  return false;
}

static oco_status find_resume_point(MPI_Comm comm, const oco_config *config, oco_origin *origin, oco_error *err) {
  oco_inventory held = {0};
  oco_status status = share_inventory(comm, config, &held, err);
  if (status != OCO_OK) return status;
  if (held.newest.number >= 0) {
    *origin = (oco_origin){.kind = OCO_FROM_OUTDIR, .number = held.newest.number};
    oco_error cause;
    status = open_saved(comm, config, held.newest, &origin->file, &cause);
    if (status != OCO_OK)
      oco_fail(err, status, "cannot resume: %s\nTo go on from an earlier state, remove '%s'", cause.message,
               oco_saved_path(config, held.newest).text);
  } else if (held.unmarked.number >= 0 && open_chollas(comm, config, held.unmarked, &origin->file)) {
    origin->kind = OCO_FROM_OUTDIR;
    origin->number = held.unmarked.number;
  }
  return status;
}

oco_status oco_origin_find(MPI_Comm comm, const oco_config *config, bool restarts, oco_origin *origin, oco_error *err) {
  *origin = (oco_origin){.kind = OCO_FROM_SETUP, .number = -1};
  const oco_status status = config->resume ? find_resume_point(comm, config, origin, err) : OCO_OK;
  if (status != OCO_OK || origin->kind == OCO_FROM_OUTDIR || !restarts) return status;
  *origin = (oco_origin){.kind = OCO_FROM_INDIR, .number = config->nfile};
  return oco_start_find(comm, config->indir, config->nfile, &origin->file, err);
}

static bool same_folder(const char *file_a, const char *file_b) {
  oco_path a = oco_path_of("%s", file_a), b = oco_path_of("%s", file_b);
  struct stat first, second;
  return stat(dirname(a.text), &first) == 0 && stat(dirname(b.text), &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

/// Whether the file lies in outdir, or is a copy of one that the run in outdir wrote.
static bool comes_from_outdir(MPI_Comm comm, const oco_config *config, const oco_origin *origin, oco_saved newest) {
  int inside = same_folder(origin->file.path, oco_saved_path(config, (oco_saved){origin->number, -1}).text);
  MPI_Bcast(&inside, 1, MPI_INT, 0, comm);
  if (inside || !origin->file.run_id || newest.number < 0) return inside;
  oco_start there = {0};
  const bool same = open_saved(comm, config, newest, &there, NULL) == OCO_OK && there.run_id &&
                    strcmp(there.run_id, origin->file.run_id) == 0;
  oco_start_close(&there);
  return same;
}

oco_status oco_origin_claim_outdir(MPI_Comm comm, const oco_config *config, oco_origin *origin, oco_error *err) {
  origin->own_folder = origin->kind == OCO_FROM_OUTDIR;
  if (config->resume) return OCO_OK;
  oco_inventory held = {0};
  const oco_status status = share_inventory(comm, config, &held, err);
  if (status != OCO_OK || !held.occupied) return status;
  origin->own_folder = origin->kind == OCO_FROM_INDIR && comes_from_outdir(comm, config, origin, held.newest);
  if (origin->own_folder || config->overwrite) return OCO_OK;
  return oco_fail(err, OCO_ERR_INPUT,
                  "outdir '%s' holds the output of another run. Continue that run with resume=1, replace it with "
                  "overwrite=1, or choose another outdir",
                  config->outdir);
}

void oco_schedule_record(oco_schedule schedule, oco_attributes *attributes) {
  oco_attributes_put_reals(attributes, schedule_attribute, 2, (double[]){schedule.origin, schedule.interval});
}

oco_schedule oco_origin_schedule(const oco_origin *origin, const oco_config *config) {
  oco_schedule schedule = {origin->file.clock.t, config->outstep, config->tout};
  double saved[2];
  if (origin->file.file &&
      oco_snapshot_numbers(origin->file.file, schedule_attribute, OCO_DOUBLE, 2, saved, NULL) == OCO_OK &&
      saved[1] == config->outstep && saved[0] <= schedule.origin && (schedule.origin - saved[0]) / saved[1] < 1e12)
    schedule.origin = saved[0];
  return oco_schedule_after(schedule, origin->file.clock.t);
}
