// The particles that a problem places at the start. Each rank asks the hook for its share of the ids, a batch at a
// time.
#include "packages/particles/parts.h"
#include <inttypes.h>
#include <ocotillo/ranks.h>

enum { BATCH = 1 << 14, MOST_COLUMNS = 3 + OCO_PARTICLE_OWN + OCO_MAX_PARTICLE_ATTRIBUTES };

typedef struct {
  oco_particle *particles;
  int64_t *ids;
  double *columns; ///< of the positions and then the attributes, one after the other
} batch;

_Static_assert(offsetof(oco_particle, id) == MOST_COLUMNS * sizeof(double), "a particle starts with its columns");

static oco_status check_placed(const oco_fluid_options *fluid, const oco_setup *setup, const oco_particle *one,
                               int64_t id, oco_error *err) {
  if (!(one->mass >= 0) || !isfinite(one->x + one->y + one->z + one->vx + one->vy + one->vz + one->mass))
    return oco_fail(err, OCO_ERR_INPUT,
                    "the hook .place gave particle %" PRId64 " a negative mass, or a number that is not finite", id);
  for (int face = 0; face < 2 * setup->dimensions; face++) {
    const int axis = face / 2;
    const double x = (double[]){one->x, one->y, one->z}[axis];
    const bool is_past = face % 2 ? x > setup->lower[axis] + setup->length[axis] : x < setup->lower[axis];
    if (is_past && oco_face_kind(fluid, face) != OCO_PERIODIC && !oco_is_wall(oco_face_kind(fluid, face)))
      return oco_fail(err, OCO_ERR_INPUT,
                      "the hook .place put particle %" PRId64
                      " past an open face of the box, at %c = %g: set its .removed to leave it out",
                      id, "xyz"[axis], x);
  }
  return OCO_OK;
}

oco_status oco_try_placing(const oco_fluid_options *fluid, const oco_problem *problem, oco_error *err) {
  const int64_t total = problem->place_setup->particles, stride = total / (1 << 20) + 1;
  oco_status status = OCO_OK;
  for (int64_t id = 0; id < total && status == OCO_OK; id += stride) {
    oco_particle one = {.id = id};
    problem->place(problem->place_setup, &one);
    if (!one.removed) status = check_placed(fluid, problem->setup, &one, id, err);
  }
  return status;
}

static oco_status fill(const oco_state *state, int64_t first, int64_t *count, int64_t room, batch b, oco_error *err) {
  const oco_problem *problem = state->problem;
#pragma omp parallel for
  for (int64_t n = 0; n < *count; n++) {
    b.particles[n] = (oco_particle){.id = first + n};
    problem->place(problem->place_setup, &b.particles[n]);
  }
  int64_t kept = 0;
  for (int64_t n = 0; n < *count; n++) {
    oco_particle one = b.particles[n];
    if (one.removed) continue;
    const oco_status status = check_placed(&state->options, problem->setup, &one, first + n, err);
    if (status != OCO_OK) return status;
    one.mass = fabs(one.mass);
    for (int column = 0; column < MOST_COLUMNS; column++)
      memcpy(&b.columns[column * room + kept], (const char *)&one + column * sizeof(double), sizeof(double));
    b.ids[kept++] = first + n;
  }
  *count = kept;
  return OCO_OK;
}

static oco_status add(oco_state *state, int64_t count, int64_t room, batch b, oco_error *err) {
  const double *columns[MOST_COLUMNS];
  for (int column = 0; column < MOST_COLUMNS; column++) columns[column] = b.columns + column * room;
  const oco_particle_arrays arrays = {count, b.ids, {columns[0], columns[1], columns[2]}, columns + 3};
  oco_particle_losses losses;
  const oco_status status = oco_particles_add(state->particles[OCO_MASSIVE], &arrays, &losses, err);
  if (status != OCO_OK || losses.escaped.count == 0) return status;
  return oco_fail(err, OCO_ERR_INPUT,
                  "the hook .place put a particle so far past a wall that its image is past an open face");
}

oco_status oco_place_particles(oco_state *state, oco_error *err) {
  const oco_problem *problem = state->problem;
  int ranks;
  MPI_Comm_size(state->comm, &ranks);
  const int64_t total = problem->place_setup->particles, share = (total + ranks - 1) / ranks;
  const int64_t room = share < BATCH ? share : BATCH, first = share * oco_rank(state->comm);
  const int64_t end = first + share < total ? first + share : total;
  batch b = {0};
  oco_status status = oco_allocate(OCO_HOST, room * sizeof *b.particles, (void **)&b.particles, err);
  if (status == OCO_OK) status = oco_allocate(OCO_HOST, room * sizeof *b.ids, (void **)&b.ids, err);
  if (status == OCO_OK) status = oco_allocate(OCO_HOST, room * MOST_COLUMNS * sizeof(double), (void **)&b.columns, err);
  status = oco_agree(state->comm, status, err);
  if (status == OCO_OK) status = oco_particles_reserve(state->particles[OCO_MASSIVE], share, err);
  for (int64_t next = first; next < first + share && status == OCO_OK; next += room) {
    int64_t count = end - next < room ? end - next : room;
    status = oco_agree(state->comm, fill(state, next, &count, room, b, err), err);
    if (status == OCO_OK) status = add(state, count, room, b, err);
  }
  oco_free(b.particles);
  oco_free(b.ids);
  oco_free(b.columns);
  return status;
}
