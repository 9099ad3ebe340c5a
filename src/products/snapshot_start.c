#include "products/snapshot_start.h"
#include "hydro/variables.h"
#include "io/particles_beside.h"
#include "products/snapshot.h"
#include "products/start_particles.h"
#include <inttypes.h>
#include <math.h>
#include <ocotillo/ranks.h>
#include <string.h>

static bool has_field(const oco_start *start, const char *name) { return oco_header_field(&start->file->header, name); }

oco_status oco_start_optional(const oco_start *start, const char *name, oco_type type, int count, void *value,
                              oco_error *err) {
  if (!oco_attributes_have(&start->file->header.attributes, name)) return OCO_OK;
  return oco_snapshot_numbers(start->file, name, type, count, value, err);
}

oco_status oco_start_refuse_attribute(const oco_start *start, const char *name, double value, const char *range,
                                      oco_error *err) {
  return oco_fail(err, OCO_ERR_INPUT, "the attribute '%s' of '%s' is %g, and must be %s", name, start->path, value,
                  range);
}

static oco_status read_numbers(oco_start *start, oco_error *err) {
  oco_clock *clock = &start->clock;
  oco_status status = oco_start_optional(start, "t", OCO_DOUBLE, 1, &clock->t, err);
  if (status == OCO_OK) status = oco_start_optional(start, "dt", OCO_DOUBLE, 1, &clock->dt, err);
  if (status == OCO_OK) status = oco_start_optional(start, "n_step", OCO_INT64, 1, &clock->step, err);
  if (status == OCO_OK) status = oco_start_optional(start, "gamma", OCO_DOUBLE, 1, &start->gamma, err);
  if (status == OCO_OK) status = oco_start_optional(start, OCO_OUTFLOW_FACES, OCO_DOUBLE, 6, start->outflow, err);
  if (status == OCO_OK) status = oco_start_optional(start, "Current_a", OCO_DOUBLE, 1, &start->scale_factor, err);
  if (status != OCO_OK) return status;
  if (!(start->scale_factor >= 0 && start->scale_factor < INFINITY))
    return oco_start_refuse_attribute(start, "Current_a", start->scale_factor, "positive", err);
  start->stepped = start->configuration && clock->step > 0;
  if (!isfinite(clock->t)) return oco_start_refuse_attribute(start, "t", clock->t, "finite", err);
  if (!isfinite(clock->dt) || clock->dt < 0)
    return oco_start_refuse_attribute(start, "dt", clock->dt, "finite and not negative", err);
  if (clock->step < 0 || clock->step > INT64_MAX / 2)
    return oco_start_refuse_attribute(start, "n_step", (double)clock->step, "from 0 to 2^62", err);
  if (oco_attributes_have(&start->file->header.attributes, "gamma") && !(start->gamma > 1 && isfinite(start->gamma)))
    return oco_start_refuse_attribute(start, "gamma", start->gamma, "above 1", err);
  return OCO_OK;
}

static oco_status describe(oco_start *start, oco_error *err) {
  const oco_snapshot *file = start->file;
  start->path = file->path.text;
  memcpy(start->cells, file->geometry.cells, sizeof start->cells);
  if (*file->header.stray)
    return oco_fail(err, OCO_ERR_INPUT,
                    "'%s' in '%s' is no field: it must be stored there, as real numbers on 1 to 3 axes",
                    file->header.stray, start->path);
  const char *flags = oco_snapshot_text(file, "Macro Flags");
  const bool is_gasless = flags && strstr(flags, OCO_NO_GAS_FLAG);
  start->lacks_gas = file->is_of_particles || (is_gasless && !has_field(start, "momentum_x"));
  start->had_gas = start->lacks_gas && flags && !is_gasless;
  if (!file->is_of_particles && !has_field(start, "density"))
    return oco_fail(err, OCO_ERR_INPUT, "'%s' has no field 'density'", start->path);
  start->mhd = has_field(start, "magnetic_x") || has_field(start, "magnetic_y") || has_field(start, "magnetic_z");
  start->gas_energy = has_field(start, "GasEnergy");
  while (has_field(start, oco_own_scalar(start->scalars).name)) start->scalars++;
  if (start->scalars > OCO_MAX_SCALARS)
    return oco_fail(err, OCO_ERR_INPUT, "'%s' has %d scalars, and the limit is %d", start->path, start->scalars,
                    OCO_MAX_SCALARS);
  start->run_id = oco_snapshot_text(file, "run_id");
  start->configuration = oco_snapshot_text(file, "configuration");
  start->problem_text = oco_snapshot_text(file, "problem_text");
  start->stop_reason = oco_snapshot_text(file, OCO_STOP_REASON);
  start->ending_is_due = oco_attributes_have(&file->header.attributes, OCO_ENDING_IS_DUE);
  start->macro_flags = oco_snapshot_text(file, "ocotillo") ? NULL : flags;
  return read_numbers(start, err);
}

oco_status oco_start_open(MPI_Comm comm, const char *path, oco_start *start, oco_error *err) {
  *start = (oco_start){0};
  oco_status status = oco_output_open(comm, path, &start->file, err);
  if (status == OCO_OK) status = describe(start, err);
  if (status == OCO_OK) status = oco_survey_particles(comm, start->file, start->particles, &start->scale_factor, err);
  if (status != OCO_OK) oco_start_close(start);
  return status;
}

/// The first of the `places` that has a snapshot, or else the particles of the first that has those. Empty if none has
/// either. Part 1 counts too, so that a lost part 0 is named as such. Collective.
static oco_path first_present(MPI_Comm comm, const oco_path *places, int count) {
  oco_path found = {""};
  for (int n = 0; n < 2 * count && !*found.text && oco_rank(comm) == 0; n++) {
    const oco_path path = n < count ? places[n] : oco_particles_beside(places[n - count].text, OCO_MASSIVE);
    if (oco_path_has_files(path.text)) found = path;
  }
  MPI_Bcast(&found, sizeof found, MPI_BYTE, 0, comm);
  return found;
}

oco_status oco_start_find(MPI_Comm comm, const char *indir, int64_t number, oco_start *start, oco_error *err) {
  const char *slash = *oco_path_base(indir) ? "/" : "";
  const oco_path places[] = {oco_product_path(indir, true, number, ""), // `indir` may end in a file's prefix
                             oco_path_of("%s%s%" PRId64 ".h5", indir, slash, number),
                             oco_product_path(indir, false, number, "")};
  const oco_path found = first_present(comm, places, 3);
  if (*found.text) return oco_start_open(comm, found.text, start, err);
  *start = (oco_start){0};
  return oco_fail(err, OCO_ERR_IO,
                  "cannot find snapshot %" PRId64 " to start from: there is no '%s', '%s.0', '%s' or '%s.0'", number,
                  places[1].text, places[1].text, places[2].text, places[2].text);
}

static oco_status repeat(oco_start *start, oco_tiling tiling, oco_error *err) {
  const oco_status status = oco_snapshot_repeat(start->file, tiling, err);
  memcpy(start->cells, start->file->geometry.cells, sizeof start->cells);
  for (int kind = 0; kind < OCO_PARTICLE_KINDS; kind++)
    if (start->particles[kind] > 0) start->particles[kind] *= (double)oco_box_count(oco_tiles_of(tiling));
  return status;
}

/// Gives the cells along a tile's side, or 0 unless whole tiles of the same cells fill the grid.
static int64_t fit_tiles(const oco_grid_options *grid, oco_tiling *tiling) {
  const double side = round((double)grid->cells[0] * tiling->length / grid->length[0]);
  for (int axis = 0; axis < 3; axis++) {
    const double copies = round(grid->length[axis] / tiling->length);
    if (fabs(copies * tiling->length / grid->length[axis] - 1) > 1e-9 || copies * side != (double)grid->cells[axis])
      return 0;
    tiling->copies[axis] = (int64_t)copies;
  }
  return (int64_t)side;
}

oco_status oco_start_find_tile(MPI_Comm comm, const char *indir, double length, const oco_grid_options *grid,
                               oco_start *start, oco_error *err) {
  *start = (oco_start){0};
  oco_tiling tiling = {.length = length};
  const int64_t side = fit_tiles(grid, &tiling);
  if (!side)
    return oco_fail(err, OCO_ERR_INPUT,
                    "tile_length = %g must divide xlen, ylen and zlen, into cubes of whole cells that are cubes too",
                    length);
  const oco_path name = oco_path_of("ics_%.0fMpc_%" PRId64 ".h5", floor(length / 1000), side);
  const oco_path places[] = {oco_path_of("%s%s%s", indir, *oco_path_base(indir) ? "/" : "", name.text),
                             oco_path_of("%s%s", indir, name.text)};
  const oco_path found = first_present(comm, places, 2);
  if (!*found.text)
    return oco_fail(err, OCO_ERR_IO, "cannot find the tile to start from: there is no '%s'", places[0].text);
  const oco_status status = oco_start_open(comm, found.text, start, err);
  if (status != OCO_OK) return status;
  if (!start->file->is_of_particles && memcmp(start->cells, (int64_t[]){side, side, side}, sizeof start->cells) != 0)
    return oco_fail(err, OCO_ERR_INPUT, "the tile '%s' has %s cells, and not the %" PRId64 " a side of its name",
                    start->path, oco_shape_format(start->cells).text, side);
  return repeat(start, tiling, err);
}

oco_status oco_start_reopen(MPI_Comm comm, const oco_start *model, oco_start *start, oco_error *err) {
  const oco_status status = oco_start_open(comm, model->path, start, err);
  start->droppable = model->droppable;
  return status == OCO_OK && model->file->tiling.length > 0 ? repeat(start, model->file->tiling, err) : status;
}

void oco_start_close(oco_start *start) {
  oco_snapshot_close(start->file);
  *start = (oco_start){0};
}
