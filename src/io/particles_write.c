// Writes particles, a file from each rank. The files have no marker: they are whole if all have the same `write_id`.
#include "io/particles_write.h"
#include "grid/particles/storage.h"
#include "io/drafts.h"
#include "io/format.h"
#include "io/paths.h"
#include "io/request.h"
#include <errno.h>
#include <inttypes.h>
#include <ocotillo/particle_snapshot.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static oco_status check_settled(const oco_particles *particles, const char *path, oco_error *err) {
  oco_particle_notes notes;
  const oco_status status = oco_copy(&notes, particles->table.notes, sizeof notes, err);
  if (status != OCO_OK || (!notes.flagged && !notes.made && particles->settled == particles->table.count))
    return status;
  return oco_fail(err, OCO_ERR_INPUT, "the particles must migrate before they are written to '%s'", path);
}

/// Lists the particles' columns after the `others`.
static oco_status list_columns(const oco_particles *particles, const oco_contents *others, oco_array **arrays,
                               oco_error *err) {
  const int fields = others->count;
  oco_array *all = *arrays = calloc(fields + particles->columns, sizeof *all);
  if (!all) return oco_fail(err, OCO_ERR_MEMORY, "no memory for the snapshot's list of arrays");
  for (int f = 0; f < fields; f++) all[f] = others->arrays[f];
  for (int column = 0; column < particles->columns; column++) {
    const char *name = particles->names[column];
    for (int f = 0; f < fields; f++)
      if (strcmp(all[f].name, name) == 0)
        return oco_fail(err, OCO_ERR_INPUT, "a field and an array of the particles are both named '%s'", name);
    all[fields + column] = (oco_array){.name = name, .view = oco_particles_column(particles, column)};
  }
  return OCO_OK;
}

static oco_status check_contents(const oco_snapshot_contents *contents, const oco_attributes *attributes,
                                 oco_error *err) {
  if (contents->compression < 0 || contents->compression > 9)
    return oco_fail(err, OCO_ERR_INPUT, "compression is %d, and must be from 0 to 9", contents->compression);
  if (contents->max_parts != 0)
    return oco_fail(err, OCO_ERR_INPUT, "each rank writes its own particles, so max_parts must be 0");
  if (oco_attributes_have(attributes, OCO_LOCAL_PARTICLES) || oco_attributes_have(attributes, OCO_TOTAL_PARTICLES))
    return oco_fail(err, OCO_ERR_INPUT, "the attribute names '%s' and '%s' are taken by the snapshot format",
                    OCO_LOCAL_PARTICLES, OCO_TOTAL_PARTICLES);
  return OCO_OK;
}

/// Adds the format's own attributes. Collective, but a rank may be alone in failing.
static oco_status describe(const oco_particles *particles, oco_attributes *attributes, oco_error *err) {
  uint64_t id = 0;
  const bool drawn = getentropy(&id, sizeof id) == 0;
  const oco_status status =
      drawn ? OCO_OK : oco_fail(err, OCO_ERR_IO, "cannot draw an id for the output: %s", strerror(errno));
  MPI_Bcast(&id, 1, MPI_UINT64_T, 0, particles->grid->comm);
  oco_attributes_put_text(attributes, "write_id", oco_path_of("%016" PRIx64, id).text);
  oco_attributes_put_text(attributes, "ocotillo", OCO_VERSION);
  oco_attributes_put(
      attributes, (oco_attribute){.name = OCO_LOCAL_PARTICLES, .values = &particles->table.count, .type = OCO_INT64});
  oco_attributes_put(attributes,
                     (oco_attribute){.name = OCO_TOTAL_PARTICLES, .values = &particles->total, .type = OCO_INT64});
  oco_format_describe(attributes, &particles->grid->geometry, OCO_FILE_PART);
  return status;
}

/// Collective.
static oco_status publish(const oco_grid *grid, const char *path, const oco_contents *contents, int compression,
                          oco_error *err) {
  const oco_path own = oco_path_of_part(path, grid->rank);
  oco_status status = oco_path_prepare(own.text, err);
  if (status == OCO_OK)
    status = oco_draft_arrays(own.text, contents, NULL, (oco_storage){.compression = compression}, err);
  status = oco_agree(grid->comm, status, err);
  status = oco_agree(grid->comm, oco_draft_finish(own.text, status, err), err);
  for (int older = oco_format_parts(&grid->geometry); status == OCO_OK && grid->rank == 0; older++) {
    const oco_path part = oco_path_of_part(path, older);
    if (unlink(part.text) != 0) break;
  }
  MPI_Barrier(grid->comm);
  return status;
}

oco_status oco_write_particles(const oco_particles *particles, const char *path, const oco_contents *fields,
                               int compression, oco_error *err) {
  const oco_grid *grid = particles->grid;
  oco_array *arrays = NULL;
  oco_attributes attributes = {0};
  oco_attributes_put_all(&attributes, fields->attributes);
  oco_status status = check_settled(particles, path, err);
  if (status == OCO_OK) status = list_columns(particles, fields, &arrays, err);
  status = oco_agree(grid->comm, status, err);
  if (status == OCO_OK) status = oco_agree(grid->comm, describe(particles, &attributes, err), err);
  const oco_contents all = {arrays, fields->count + particles->columns, &attributes};
  if (status == OCO_OK) status = publish(grid, path, &all, compression, err);
  oco_attributes_free(&attributes);
  free(arrays);
  return status;
}

oco_status oco_particle_snapshot_write(const oco_particles *particles, const char *path,
                                       const oco_snapshot_contents *contents, oco_error *err) {
  static const oco_snapshot_contents nothing;
  if (!contents) contents = &nothing;
  oco_array *arrays = NULL;
  oco_attributes attributes = {0};
  oco_status status = oco_request_gather(particles->grid, path, contents, &arrays, &attributes, err);
  if (status == OCO_OK && !*oco_path_base(path))
    status = oco_fail(err, OCO_ERR_INPUT, "'%s' is not the name of a file", path);
  if (status == OCO_OK) status = check_contents(contents, &attributes, err);
  status = oco_agree(particles->grid->comm, status, err);
  if (status == OCO_OK)
    status = oco_write_particles(particles, path, &(oco_contents){arrays, contents->field_count, &attributes},
                                 contents->compression, err);
  oco_attributes_free(&attributes);
  free(arrays);
  return status;
}
