#include "run/origin.h"
#include <inttypes.h>
#include <ocotillo/ranks.h>
#include <string.h>

static const char schedule_attribute[] = "output_schedule";

static oco_status share_inventory(MPI_Comm comm, const oco_config *config, const char *start, oco_inventory *inventory,
                                  oco_error *err) {
  const oco_status status =
      oco_agree(comm, oco_rank(comm) == 0 ? oco_outdir_survey(config, start, inventory, err) : OCO_OK, err);
  MPI_Bcast(inventory, sizeof *inventory, MPI_BYTE, 0, comm);
  return status;
}

static oco_status open_saved(MPI_Comm comm, const oco_config *config, oco_saved saved, oco_start *file,
                             oco_error *err) {
  return oco_start_open(comm, oco_saved_path(config, saved).text, file, err);
}

static oco_status find_resume_point(MPI_Comm comm, const oco_config *config, oco_origin *origin, oco_error *err) {
  oco_inventory held = {0};
  const oco_status status = share_inventory(comm, config, NULL, &held, err);
  const bool own = held.newest.number >= 0;
  const oco_saved last = own ? held.newest : held.foreign;
  if (status != OCO_OK || last.number < 0) return status;
  *origin = (oco_origin){.kind = OCO_FROM_OUTDIR, .number = last.number};
  oco_error cause;
  if (open_saved(comm, config, last, &origin->file, &cause) == OCO_OK) return OCO_OK;
  return oco_fail(err, cause.code, "cannot resume: %s\nTo go on from an earlier state, remove %s'%s'", cause.message,
                  own ? "" : "every part of ", oco_saved_path(config, last).text);
}

oco_status oco_origin_find(MPI_Comm comm, const oco_config *config, bool restarts, oco_origin *origin, oco_error *err) {
  *origin = (oco_origin){.kind = OCO_FROM_SETUP, .number = -1};
  const oco_status status = config->resume ? find_resume_point(comm, config, origin, err) : OCO_OK;
  if (status != OCO_OK || origin->kind == OCO_FROM_OUTDIR || !restarts) return status;
  *origin = (oco_origin){.kind = OCO_FROM_INDIR, .number = config->nfile};
  return oco_start_find(comm, config->indir, config->nfile, &origin->file, err);
}

/// Whether the run in outdir wrote the file, and did not give its number to an earlier state.
static bool is_copy_from_outdir(MPI_Comm comm, const oco_config *config, const oco_origin *origin, oco_saved newest) {
  if (!origin->file.run_id || newest.number < 0) return false;
  oco_start there;
  bool same = open_saved(comm, config, newest, &there, NULL) == OCO_OK && there.run_id &&
              strcmp(there.run_id, origin->file.run_id) == 0;
  oco_start_close(&there);
  if (origin->number < newest.number &&
      open_saved(comm, config, (oco_saved){origin->number, -1}, &there, NULL) == OCO_OK)
    same &= there.clock.step == origin->file.clock.step;
  oco_start_close(&there);
  return same;
}

oco_status oco_origin_claim_outdir(MPI_Comm comm, const oco_config *config, oco_origin *origin, oco_error *err) {
  origin->own_folder = origin->kind == OCO_FROM_OUTDIR;
  if (origin->own_folder) return OCO_OK;
  oco_inventory held = {0};
  const oco_status status = share_inventory(comm, config, origin->file.path, &held, err);
  if (status != OCO_OK || !held.occupied) return status;
  if (held.start.number >= 0 && held.start.number != origin->number)
    return oco_fail(err, OCO_ERR_INPUT,
                    "the run would replace its own start: '%s' is '%s'. Start from that with nfile=%" PRId64
                    ", or choose another outdir",
                    origin->file.path, oco_saved_path(config, held.start).text, held.start.number);
  origin->own_folder = held.start.number >= 0 || is_copy_from_outdir(comm, config, origin, held.newest);
  if (origin->own_folder || config->overwrite || config->resume) return OCO_OK;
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
