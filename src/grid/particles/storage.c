// Creates a set of particles, and grows it.
#include "grid/particles/storage.h"
#include "grid/particles/sort_scratch.h"
#include "utils/ranks.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/// Columns start on whole cache lines. They are an odd number of this apart, so that they use different cache sets.
enum { ALIGNMENT = 32 };

static oco_locator locator_of(const oco_geometry *geometry) {
  oco_locator grid = {.dimensions = geometry->dimensions};
  for (int axis = 0; axis < 3; axis++) {
    const double lower = geometry->lower[axis], upper = lower + geometry->length[axis];
    grid.lower[axis] = lower;
    grid.length[axis] = geometry->length[axis];
    grid.last[axis] = geometry->periodic[axis] ? nextafter(upper, lower) : upper;
    grid.cells[axis] = (double)geometry->cells[axis];
    grid.per_length[axis] = grid.cells[axis] / grid.length[axis];
    grid.first[axis] = (double)geometry->part.lo[axis];
    grid.end[axis] = (double)geometry->part.hi[axis];
  }
  return grid;
}

int oco_particles_find(const oco_particles *particles, const char *name) {
  for (int n = 0; name && n < particles->table.attribute_count; n++)
    if (strcmp(particles->names[oco_first_attribute(particles) + n], name) == 0) return n;
  return -1;
}

static oco_status add_column(oco_particles *particles, const char *name, oco_error *err) {
  if (!name || !*name || strlen(name) > OCO_MAX_ATTRIBUTE_NAME || strchr(name, '/') || strcmp(name, ".") == 0)
    return oco_fail(err, OCO_ERR_INPUT, "attribute %d of the particles needs a name of 1 to %d bytes with no slash",
                    particles->columns - oco_first_attribute(particles), OCO_MAX_ATTRIBUTE_NAME);
  for (int column = 0; column < particles->columns; column++)
    if (strcmp(particles->names[column], name) == 0)
      return oco_fail(err, OCO_ERR_INPUT, "the particles already have an array named '%s'", name);
  memcpy(particles->names[particles->columns++], name, strlen(name) + 1);
  return OCO_OK;
}

static oco_status name_columns(oco_particles *particles, const oco_particles_options *options, oco_error *err) {
  static const char *const own[] = {OCO_ID_COLUMN, OCO_X_COLUMN, "pos_y", "pos_z"}; // Cholla's
  if (options->attribute_count < 0 || options->attribute_count > OCO_MAX_ATTRIBUTES)
    return oco_fail(err, OCO_ERR_INPUT, "particles have 0 to %d attributes, not %d", OCO_MAX_ATTRIBUTES,
                    options->attribute_count);
  oco_status status = OCO_OK;
  for (int n = 0; n < 4 && n < oco_first_attribute(particles); n++) add_column(particles, own[n], err);
  for (int n = 0; n < options->attribute_count && status == OCO_OK; n++)
    status = add_column(particles, options->attributes ? options->attributes[n] : NULL, err);
  particles->table.attribute_count = options->attribute_count;
  return status;
}

/// Gives -1 for NULL.
static oco_status look_up(const oco_particles *particles, const char *name, const char *role, int *out,
                          oco_error *err) {
  *out = oco_particles_find(particles, name);
  if (!name || *out >= 0) return OCO_OK;
  return oco_fail(err, OCO_ERR_INPUT, "the particles' %s, '%s', is none of their attributes", role, name);
}

/// Fills in all of an empty set but its grid and its memory.
static oco_status describe(const oco_geometry *geometry, const oco_particles_options *options, oco_particles *out,
                           oco_error *err) {
  static const oco_particles_options defaults;
  if (!options) options = &defaults;
  *out = (oco_particles){.space = geometry->backend == OCO_BACKEND_GPU ? OCO_DEVICE : OCO_HOST,
                         .table.grid = locator_of(geometry),
                         .most = options->most ? options->most : INT32_MAX};
  if (options->most < 0 || options->most > INT32_MAX)
    return oco_fail(err, OCO_ERR_INPUT, "a rank can hold 1 to %d particles, not %" PRId64, INT32_MAX, options->most);
  oco_status status = name_columns(out, options, err);
  if (status == OCO_OK) status = look_up(out, options->weight, "weight", &out->weight, err);
  for (int axis = 0; axis < geometry->dimensions && status == OCO_OK; axis++) {
    if (geometry->periodic[axis] && (options->reflects[axis][0] || options->reflects[axis][1]))
      return oco_fail(err, OCO_ERR_INPUT, "particles cannot reflect along %c, which is periodic", "xyz"[axis]);
    out->table.periodic[axis] = geometry->periodic[axis];
    memcpy(out->table.reflects[axis], options->reflects[axis], sizeof options->reflects[axis]);
    status = look_up(out, options->velocity[axis], "velocity", &out->table.velocity[axis], err);
  }
  return status;
}

oco_status oco_particles_forecast(const oco_geometry *geometry, const oco_particles_options *options, double count,
                                  double migrants, oco_particle_memory *out, oco_error *err) {
  oco_particles model;
  const oco_status status = describe(geometry, options, &model, err);
  if (status != OCO_OK) return status;
  if (!(count >= 0 && count <= (double)model.most && migrants >= 0 && migrants <= count))
    return oco_fail(err, OCO_ERR_INPUT,
                    "a rank cannot hold %.0f particles, of which %.0f migrate: the most is %" PRId64, count, migrants,
                    model.most);
  const double record = model.columns * (double)sizeof(int64_t);
  *out = (oco_particle_memory){.bytes = record * (count + 2 * ALIGNMENT),
                               .scratch_bytes = oco_sort_bytes((double)oco_box_count(geometry->part), count),
                               .message_bytes = migrants * (2 * record + sizeof(int64_t))};
  return OCO_OK;
}

/// Moves the particles to a new allocation.
static oco_status reallocate(oco_particles *particles, int64_t capacity, oco_error *err) {
  oco_particle_table *table = &particles->table;
  const int64_t stride = ((capacity + ALIGNMENT - 1) / ALIGNMENT | 1) * ALIGNMENT;
  int64_t *words;
  oco_status status = oco_allocate(particles->space, particles->columns * stride * sizeof *words, (void **)&words, err);
  for (int column = 0; column < particles->columns && table->count > 0 && status == OCO_OK; column++)
    status = oco_copy_words(particles->space, words + column * stride, table->ids + column * table->stride,
                            table->count, err);
  if (status == OCO_OK) status = oco_synchronize(err);
  oco_free(status == OCO_OK ? table->ids : words);
  if (status != OCO_OK) return status;
  table->ids = words;
  table->positions = (double *)(words + stride);
  table->attributes = (double *)(words + oco_first_attribute(particles) * stride);
  table->stride = stride;
  table->capacity = capacity;
  return OCO_OK;
}

oco_status oco_particles_create(const oco_grid *grid, const oco_particles_options *options, oco_particles **out,
                                oco_error *err) {
  *out = NULL;
  oco_particles *particles = malloc(sizeof *particles);
  if (!particles) return oco_agree(grid->comm, oco_fail(err, OCO_ERR_MEMORY, "no memory for particles"), err);
  oco_status status = describe(&grid->geometry, options, particles, err);
  particles->grid = grid;
  if (status == OCO_OK)
    status = oco_allocate(particles->space, sizeof(oco_particle_notes), (void **)&particles->table.notes, err);
  if (status == OCO_OK) status = reallocate(particles, 0, err);
  if (!oco_is_as_on_first_rank(grid->comm, particles->names, sizeof particles->names) && status == OCO_OK)
    status = oco_fail(err, OCO_ERR_INPUT, "all ranks must give their particles the same attributes");
  status = oco_agree(grid->comm, status, err);
  if (status == OCO_OK)
    *out = particles;
  else
    oco_particles_destroy(particles);
  return status;
}

void oco_particles_destroy(oco_particles *particles) {
  if (!particles) return;
  for (int use = 0; use < OCO_BUFFERS; use++) oco_free(particles->buffers[use].data);
  oco_free(particles->table.ids);
  oco_free(particles->table.notes);
  free(particles);
}

oco_status oco_copy_words(oco_space space, int64_t *to, const int64_t *from, int64_t count, oco_error *err) {
  if (space == OCO_DEVICE) return oco_gpu_copy_async(to, from, count * sizeof *to, err);
  return oco_view_copy(oco_view_of(to, OCO_INT64, space, count, 1, 1),
                       oco_view_of((void *)from, OCO_INT64, space, count, 1, 1), err);
}

oco_status oco_particles_make_room(oco_particles *particles, int64_t count, oco_error *err) {
  const int64_t capacity = particles->table.capacity, rank = particles->grid->rank;
  if (count <= capacity) return OCO_OK;
  if (count > particles->most)
    return oco_fail(err, OCO_ERR_MEMORY, "rank %" PRId64 " needs room for %" PRId64 " particles, and may hold %" PRId64,
                    rank, count, particles->most);
  const int64_t ample = capacity + capacity / 8 < particles->most ? capacity + capacity / 8 : particles->most;
  oco_error cause;
  if (ample > count && reallocate(particles, ample, NULL) == OCO_OK) return OCO_OK;
  if (reallocate(particles, count, &cause) == OCO_OK) return OCO_OK;
  return oco_fail(err, cause.code, "rank %" PRId64 " needs room for %" PRId64 " particles: %s", rank, count,
                  cause.message);
}

oco_status oco_particles_read_notes(oco_particles *particles, oco_error *err) {
  oco_particle_table *table = &particles->table;
  oco_particle_notes notes;
  oco_status status = oco_copy(&notes, table->notes, sizeof notes, err);
  if (status != OCO_OK || (!notes.flagged && !notes.made)) return status;
  status = oco_memory_set(table->notes, 0, sizeof notes, err);
  if (status != OCO_OK) return status;

  const int64_t made = (int64_t)notes.made, room = table->capacity - table->count;
  if (notes.flagged) particles->settled = 0;
  table->count += made < room ? made : room;
  if (made <= room) return OCO_OK;
  return oco_fail(err, OCO_ERR_MEMORY,
                  "rank %d had room for only %" PRId64 " of %" PRId64 " new particles: reserve more before the loop",
                  particles->grid->rank, room, made);
}

oco_status oco_particles_reserve(oco_particles *particles, int64_t more, oco_error *err) {
  oco_status status = oco_particles_read_notes(particles, err);
  if (status == OCO_OK && (more < 0 || more > INT64_MAX / 2))
    status = oco_fail(err, OCO_ERR_INPUT, "cannot reserve room for %" PRId64 " particles", more);
  if (status == OCO_OK) status = oco_particles_make_room(particles, particles->table.count + more, err);
  return oco_agree(particles->grid->comm, status, err);
}

oco_status oco_particles_clear(oco_particles *particles, oco_error *err) {
  particles->table.count = particles->settled = particles->total = 0;
  return oco_agree(particles->grid->comm, oco_memory_set(particles->table.notes, 0, sizeof(oco_particle_notes), err),
                   err);
}

const oco_grid *oco_particles_grid(const oco_particles *particles) { return particles->grid; }

int64_t oco_particles_count(const oco_particles *particles) { return particles->table.count; }

int64_t oco_particles_total(const oco_particles *particles) { return particles->total; }

oco_range oco_each_particle(const oco_particles *particles) {
  return oco_particles_between(particles, 0, particles->table.count);
}

oco_particle_table oco_particles_table(const oco_particles *particles) { return particles->table; }

oco_view oco_particles_column(const oco_particles *particles, int column) {
  const oco_particle_table *table = &particles->table;
  return oco_view_of(table->ids + column * table->stride, column == 0 ? OCO_INT64 : OCO_DOUBLE, particles->space,
                     table->count, 1, 1);
}

oco_view oco_particles_ids(const oco_particles *particles) { return oco_particles_column(particles, 0); }

oco_view oco_particles_position(const oco_particles *particles, int axis) {
  if (axis < 0 || axis >= particles->table.grid.dimensions) return (oco_view){0};
  return oco_particles_column(particles, 1 + axis);
}

oco_view oco_particles_attribute(const oco_particles *particles, int attribute) {
  if (attribute < 0 || attribute >= particles->table.attribute_count) return (oco_view){0};
  return oco_particles_column(particles, oco_first_attribute(particles) + attribute);
}
