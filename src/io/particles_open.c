// Finds the files of a snapshot of particles, and trusts nothing that they say until it is checked.
#include "grid/particles/storage.h"
#include "io/particles_reader.h"
#include "utils/ranks.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FILES = 1 << 24 };

static bool has_part(const char *path, int number) {
  const oco_path part = oco_path_of_part(path, number);
  return access(part.text, F_OK) == 0;
}

/// Cholla's builds without MPI write no `nprocs`, and then the files that exist are taken.
static oco_status count_files(oco_particle_snapshot *s, oco_error *err) {
  const oco_attributes *attributes = &s->model.header.attributes;
  int64_t ranks[3];
  s->files = 1;
  if (!s->split) return OCO_OK;
  if (!oco_attributes_have(attributes, "nprocs")) {
    while (s->files < MOST_FILES && has_part(s->path.text, s->files)) s->files++;
    return OCO_OK;
  }
  if (!oco_attributes_get(attributes, "nprocs", OCO_INT64, 3, ranks) || !oco_shape_is_valid(ranks) ||
      ranks[0] * ranks[1] * ranks[2] > MOST_FILES)
    return oco_fail(err, OCO_ERR_INPUT, "the attribute 'nprocs' of '%s' is not three counts of ranks",
                    s->model.path.text);
  s->files = (int)(ranks[0] * ranks[1] * ranks[2]);
  return OCO_OK;
}

/// Rank 0 reads the header for all. Collective.
static oco_status take_model(MPI_Comm comm, oco_particle_snapshot *s, int number, oco_error *err) {
  oco_header_free(&s->model.header);
  s->model.path = oco_particle_file(s, number);
  oco_status status = oco_rank(comm) == 0 ? oco_header_read(s->model.path.text, true, &s->model.header, err) : OCO_OK;
  status = oco_agree(comm, status, err);
  return status == OCO_OK ? oco_snapshot_share(comm, &s->model, err) : status;
}

/// Cholla's files have no id, but those of one output agree in its time and step.
static oco_status check_origin(const oco_snapshot *model, const oco_header *header, const char *path, oco_error *err) {
  static const char *const shared[] = {"write_id", "nprocs", "dims", "t", "n_step", "t_particles"};
  for (size_t n = 0; n < sizeof shared / sizeof *shared; n++) {
    oco_attribute wanted, found;
    const bool is_wanted = oco_attributes_find(&model->header.attributes, shared[n], &wanted),
               is_found = oco_attributes_find(&header->attributes, shared[n], &found);
    if (is_wanted != is_found || (is_wanted && !oco_attribute_equal(wanted, found)))
      return oco_fail(err, OCO_ERR_INPUT, "'%s' is from another output than '%s': they differ in '%s'", path,
                      model->path.text, shared[n]);
  }
  return OCO_OK;
}

/// A file of joined parts need not state its count.
static oco_status count_particles(const oco_particle_snapshot *s, const oco_header *header, const char *path,
                                  int64_t *count, oco_error *err) {
  const oco_stored_field *x = oco_header_field(header, OCO_X_COLUMN); // NULL if it is empty
  const oco_stored_field *ids = oco_header_field(header, OCO_ID_COLUMN);
  *count = x ? x->shape[0] : 0;
  int64_t stated = *count;
  if ((s->split || !x || oco_attributes_have(&header->attributes, OCO_LOCAL_PARTICLES)) &&
      !oco_attributes_get(&header->attributes, OCO_LOCAL_PARTICLES, OCO_INT64, 1, &stated))
    return oco_fail(err, OCO_ERR_INPUT, "'%s' is no file of particles: it needs an integer attribute '%s'", path,
                    OCO_LOCAL_PARTICLES);
  if (ids && (ids->rank != 1 || (ids->type != OCO_INT64 && ids->type != OCO_INT32)))
    return oco_fail(err, OCO_ERR_INPUT, "'%s' in '%s' is not a list of integers", OCO_ID_COLUMN, path);
  if (stated != *count)
    return oco_fail(err, OCO_ERR_INPUT, "'%s' says that it has %" PRId64 " particles, but its '%s' has %" PRId64, path,
                    stated, OCO_X_COLUMN, *count);
  return OCO_OK;
}

/// Where one of our files lies in its grid.
typedef struct {
  int64_t offset[3], number;
} placing;

static int by_offset(const void *a, const void *b) { return memcmp(a, b, offsetof(placing, number)); }

static oco_status check_no_copies(const oco_particle_snapshot *s, placing *places, oco_error *err) {
  if (!oco_attributes_have(&s->model.header.attributes, "write_id")) return OCO_OK;
  qsort(places, s->files, sizeof *places, by_offset);
  for (int n = 1; n < s->files; n++)
    if (by_offset(&places[n - 1], &places[n]) == 0)
      return oco_fail(err, OCO_ERR_INPUT, "'%s' and '%s' are the same part, so another is lost",
                      oco_particle_file(s, (int)places[n - 1].number).text,
                      oco_particle_file(s, (int)places[n].number).text);
  return OCO_OK;
}

static oco_status inspect_file(const oco_particle_snapshot *s, int number, int64_t *count, placing *place,
                               oco_error *err) {
  const oco_path path = oco_particle_file(s, number);
  oco_header header = {0};
  oco_status status = oco_header_read(path.text, true, &header, err);
  if (status == OCO_OK) status = check_origin(&s->model, &header, path.text, err);
  if (status == OCO_OK) status = count_particles(s, &header, path.text, count, err);
  *place = (placing){{-1, number}, number}; // for a file that does not say
  oco_attributes_get(&header.attributes, "offset", OCO_INT64, 3, place->offset);
  oco_header_free(&header);
  return status;
}

static oco_status add_up(oco_particle_snapshot *s, oco_error *err) {
  for (int number = 0; number < s->files; number++)
    if ((s->starts[number + 1] += s->starts[number]) > OCO_MAX_ELEMENTS)
      return oco_fail(err, OCO_ERR_INPUT, "'%s' has more than 2^50 particles", s->path.text);
  const oco_attributes *attributes = &s->model.header.attributes;
  int64_t stated;
  if (!oco_attributes_get(attributes, OCO_TOTAL_PARTICLES, OCO_INT64, 1, &stated) || stated == s->starts[s->files])
    return OCO_OK;
  return oco_fail(err, OCO_ERR_INPUT, "'%s' should have %" PRId64 " particles in all, but has %" PRId64, s->path.text,
                  stated, s->starts[s->files]);
}

/// The ranks divide the files between them. Collective.
static oco_status inspect_files(MPI_Comm comm, oco_particle_snapshot *s, oco_error *err) {
  int ranks;
  MPI_Comm_size(comm, &ranks);
  s->starts = calloc(s->files + 1, sizeof *s->starts);
  placing *places = calloc(s->files, sizeof *places);
  oco_status status =
      s->starts && places ? OCO_OK : oco_fail(err, OCO_ERR_MEMORY, "no memory to open '%s'", s->path.text);
  for (int number = oco_rank(comm); number < s->files && status == OCO_OK && s->starts && places; number += ranks)
    status = inspect_file(s, number, &s->starts[number + 1], &places[number], err);
  status = oco_agree(comm, status, err);
  if (status == OCO_OK && places) {
    MPI_Allreduce(MPI_IN_PLACE, places, 4 * s->files, MPI_INT64_T, MPI_SUM, comm);
    status = check_no_copies(s, places, err);
  }
  free(places);
  if (status != OCO_OK || !s->starts) return status;
  MPI_Allreduce(MPI_IN_PLACE, s->starts, s->files + 1, MPI_INT64_T, MPI_SUM, comm);
  status = add_up(s, err);

  int first = 0;
  while (first < s->files && s->starts[first + 1] == 0) first++;
  return status == OCO_OK && first > 0 && first < s->files ? take_model(comm, s, first, err) : status;
}

oco_status oco_particle_snapshot_open(MPI_Comm comm, const char *path, oco_particle_snapshot **out, oco_error *err) {
  *out = NULL;
  if (oco_comm_check(comm, err) != OCO_OK) return OCO_ERR_INPUT;
  oco_particle_snapshot *s = calloc(1, sizeof *s);
  oco_status status = oco_agree(comm, s ? OCO_OK : oco_fail(err, OCO_ERR_MEMORY, "no memory to open '%s'", path), err);
  if (status != OCO_OK || !s) {
    free(s);
    return status;
  }
  const bool is_first = oco_rank(comm) == 0;
  s->path = oco_path_of("%s", path);
  s->split = is_first && (has_part(path, 0) || access(path, F_OK) != 0);
  MPI_Bcast(&s->split, 1, MPI_C_BOOL, 0, comm);
  status = take_model(comm, s, 0, err);
  if (status == OCO_OK) status = oco_agree(comm, is_first ? count_files(s, err) : OCO_OK, err);
  MPI_Bcast(&s->files, 1, MPI_INT, 0, comm);
  if (status == OCO_OK) status = inspect_files(comm, s, err);
  if (status == OCO_OK)
    *out = s;
  else
    oco_particle_snapshot_close(s);
  return status;
}

void oco_particle_snapshot_close(oco_particle_snapshot *snapshot) {
  if (!snapshot) return;
  oco_header_free(&snapshot->model.header);
  free(snapshot->starts);
  free(snapshot);
}

int64_t oco_particle_snapshot_total(const oco_particle_snapshot *snapshot) { return snapshot->starts[snapshot->files]; }

bool oco_particle_snapshot_has(const oco_particle_snapshot *snapshot, const char *name) {
  const oco_header *header = &snapshot->model.header;
  const oco_stored_field *array = oco_header_field(header, name), *x = oco_header_field(header, OCO_X_COLUMN);
  return array && x && array->rank == 1 && array->shape[0] == x->shape[0];
}

const oco_snapshot *oco_particle_snapshot_header(const oco_particle_snapshot *snapshot) { return &snapshot->model; }
