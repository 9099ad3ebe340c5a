// Reads particles. Each rank takes a share of the files' particles, a batch at a time, and each batch migrates.
#include "grid/particles/storage.h"
#include "io/particles_reader.h"
#include <inttypes.h>
#include <sys/param.h>

/// A batch and its messages take less memory than a sort does later, unless the particles are few.
enum { BATCHES = 32, LEAST_BATCH = 1 << 12, MOST_BATCH_WORDS = 1 << 23 };

typedef struct {
  const oco_particle_snapshot *snapshot;
  const double *defaults;
  oco_particles *particles;
  int64_t next, end; ///< what is left of this rank's share, counted through all the files of all the tiles
  int64_t tile;      ///< that of `next`
  int file;          ///< no earlier one of that tile has any of the share
  int64_t batch;     ///< particles in each column of `words`
  double *words;
} reading;

/// Ranks that are as many as the files take their own, whose particles then seldom have to move.
static int64_t share_start(const oco_particle_snapshot *snapshot, int rank, int ranks) {
  const int64_t tiles = oco_box_count(oco_tiles_of(snapshot->tiling)),
                total = tiles * oco_particle_snapshot_total(snapshot);
  if (snapshot->files == ranks && tiles == 1) return snapshot->starts[rank];
  return total / ranks * rank + (rank < total % ranks ? rank : total % ranks);
}

/// Another program's files may have none, and ours must.
static bool lacks_ids(const oco_particle_snapshot *snapshot) {
  const oco_header *header = &snapshot->model.header;
  return !oco_header_field(header, OCO_ID_COLUMN) && !oco_attributes_have(&header->attributes, "write_id");
}

void oco_read_particle_dataset(oco_h5 *file, const char *name, oco_type type, oco_box all, oco_box piece,
                               void *values) {
  const hid_t dataset = oco_h5_check(file, H5Dopen2(file->id, name, H5P_DEFAULT));
  const hid_t actual = oco_h5_check(file, H5Dget_space(dataset));
  const hid_t from = oco_h5_space(file, 1, all, piece), to = oco_h5_space(file, 1, piece, piece);
  if (file->status == OCO_OK &&
      (H5Sget_simple_extent_ndims(actual) != 1 || H5Sget_simple_extent_npoints(actual) != oco_box_count(all)))
    file->status =
        oco_fail(file->err, OCO_ERR_INPUT, "'%s' in '%s' is not one number for each of %" PRId64 " particles", name,
                 file->path, oco_box_count(all));
  if (file->status == OCO_OK) oco_h5_check(file, H5Dread(dataset, oco_h5_type(type), to, from, H5P_DEFAULT, values));
  oco_h5_release(file, to);
  oco_h5_release(file, from);
  oco_h5_release(file, actual);
  oco_h5_release(file, dataset);
}

/// A tile's positions count from its lower corner.
static void move_to_tile(const reading *r, int64_t first, int64_t count) {
  const oco_geometry *geometry = &r->particles->grid->geometry;
  const oco_index tile = oco_box_unflatten(oco_tiles_of(r->snapshot->tiling), r->tile);
  const int64_t place[] = {tile.i, tile.j, tile.k};
  for (int axis = 0; axis < 3 && axis < geometry->dimensions; axis++) {
    const double corner = geometry->lower[axis] + (double)place[axis] * r->snapshot->tiling.length;
    for (int64_t n = first; n < first + count; n++) r->words[(1 + axis) * r->batch + n] += corner;
  }
}

/// Where `next` lies in the files.
static int64_t place_in_tile(const reading *r) { return r->next - r->tile * oco_particle_snapshot_total(r->snapshot); }

/// Reads the next `count` particles of the present file to the batch, from its index `first` on.
static oco_status read_piece(const reading *r, int64_t first, int64_t count, oco_error *err) {
  const int64_t *starts = &r->snapshot->starts[r->file], place = place_in_tile(r);
  const bool is_tiled = r->snapshot->tiling.length > 0;
  const oco_box all = {{starts[0], 0, 0}, {starts[1], 1, 1}}, piece = {{place, 0, 0}, {place + count, 1, 1}};
  const oco_path path = oco_particle_file(r->snapshot, r->file);
  oco_h5 file = oco_h5_open(path.text, err);
  for (int column = 0; column < r->particles->columns && file.status == OCO_OK; column++) {
    const char *name = r->particles->names[column];
    const int attribute = column - oco_first_attribute(r->particles);
    double *values = r->words + column * r->batch + first;
    if (column == 0 && (is_tiled || lacks_ids(r->snapshot)))
      for (int64_t n = 0; n < count; n++) ((int64_t *)values)[n] = r->next + n;
    else if (oco_h5_check(&file, H5Lexists(file.id, name, H5P_DEFAULT)) > 0)
      oco_read_particle_dataset(&file, name, column == 0 ? OCO_INT64 : OCO_DOUBLE, all, piece, values);
    else if (attribute >= 0 && r->defaults && !isnan(r->defaults[attribute]))
      for (int64_t n = 0; n < count; n++) values[n] = r->defaults[attribute];
    else if (file.status == OCO_OK)
      file.status = oco_fail(err, OCO_ERR_INPUT, "'%s' has no dataset '%s'", path.text, name);
  }
  if (is_tiled && file.status == OCO_OK) move_to_tile(r, first, count);
  return oco_h5_close(&file);
}

static oco_status read_batch(reading *r, int64_t *count, oco_error *err) {
  const int64_t end = r->end - r->next < r->batch ? r->end : r->next + r->batch, *starts = r->snapshot->starts;
  oco_status status = OCO_OK;
  for (*count = 0; r->next < end && status == OCO_OK;) {
    const int64_t tile = r->next / oco_particle_snapshot_total(r->snapshot);
    if (tile != r->tile) r->file = 0;
    r->tile = tile;
    while (starts[r->file + 1] <= place_in_tile(r)) r->file++;
    const int64_t in_file = starts[r->file + 1] - place_in_tile(r),
                  size = in_file < end - r->next ? in_file : end - r->next;
    status = read_piece(r, *count, size, err);
    r->next += size;
    *count += size;
  }
  return status;
}

/// Collective.
static oco_status add_batch(const reading *r, int64_t count, oco_error *err) {
  const double *columns[OCO_MAX_COLUMNS] = {0};
  for (int column = 0; column < r->particles->columns; column++) columns[column] = r->words + column * r->batch;
  const oco_particle_arrays arrays = {.count = count,
                                      .ids = (const int64_t *)r->words,
                                      .positions = {columns[1], columns[2], columns[3]},
                                      .attributes = columns + oco_first_attribute(r->particles)};
  oco_particle_losses losses;
  oco_error cause;
  if (oco_particles_add(r->particles, &arrays, &losses, &cause) != OCO_OK)
    return oco_fail(err, cause.code, "cannot read '%s': %s", r->snapshot->path.text, cause.message);
  if (losses.escaped.count == 0) return OCO_OK;
  return oco_fail(err, OCO_ERR_INPUT, "'%s' has particles outside the box", r->snapshot->path.text);
}

/// Collective.
static oco_status read_share(reading *r, oco_error *err) {
  MPI_Comm comm = r->particles->grid->comm;
  int64_t longest = r->end - r->next;
  MPI_Allreduce(MPI_IN_PLACE, &longest, 1, MPI_INT64_T, MPI_MAX, comm);
  r->batch = MIN(MAX(longest / BATCHES + 1, LEAST_BATCH), MOST_BATCH_WORDS / r->particles->columns);
  oco_status status =
      oco_allocate(OCO_HOST, r->batch * r->particles->columns * sizeof *r->words, (void **)&r->words, err);
  status = oco_agree(comm, status, err);
  for (int64_t done = 0, count; done < longest && status == OCO_OK; done += r->batch) {
    status = oco_agree(comm, read_batch(r, &count, err), err);
    if (status == OCO_OK) status = add_batch(r, count, err);
  }
  oco_free(r->words);
  return status;
}

/// A periodic grid would fold the particles of a larger box into itself. Another program's header need not say.
static oco_status check_box(const oco_particle_snapshot *snapshot, const oco_geometry *grid, oco_error *err) {
  const oco_attributes *attributes = &snapshot->model.header.attributes;
  double length[3];
  if (snapshot->tiling.length > 0 || !oco_attributes_have(attributes, "write_id") ||
      !oco_attributes_get(attributes, "domain", OCO_DOUBLE, 3, length))
    return OCO_OK;
  for (int axis = 0; axis < grid->dimensions; axis++)
    if (grid->periodic[axis] && length[axis] > grid->length[axis] * (1 + 1e-12))
      return oco_fail(err, OCO_ERR_INPUT, "'%s' is of a box that is %g long in %c, but the grid repeats after %g",
                      snapshot->path.text, length[axis], 'x' + axis, grid->length[axis]);
  return OCO_OK;
}

oco_status oco_particle_snapshot_read(const oco_particle_snapshot *snapshot, const double *defaults,
                                      oco_particles *particles, oco_error *err) {
  const int rank = particles->grid->rank, ranks = oco_format_parts(&particles->grid->geometry);
  reading r = {.snapshot = snapshot,
               .defaults = defaults,
               .particles = particles,
               .next = share_start(snapshot, rank, ranks),
               .end = share_start(snapshot, rank + 1, ranks)};
  oco_status status = oco_particles_clear(particles, err);
  if (status == OCO_OK) status = check_box(snapshot, &particles->grid->geometry, err);
  if (status == OCO_OK) oco_particles_make_room(particles, r.end - r.next, NULL); // a guess, which may fail harmlessly
  if (status == OCO_OK) status = read_share(&r, err);
  if (status != OCO_OK) oco_particles_clear(particles, NULL);
  return status;
}
