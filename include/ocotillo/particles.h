// Particles on a grid, each on the rank that has its cell; and deposits from them, whose bits do not depend on ranks,
// threads, backend or the particles' order.
//
//   OCO_LOOP(drift, (OCO_PARTICLES(p), OCO_VALUE(double, dt)), {
//     oco_triple x = oco_particle_position(p, i);
//     x.v[0] += dt * OCO_ATTRIBUTE(p, i, 0);
//     oco_particle_move(p, i, x);
//   });
//   ...
//   status = drift(oco_each_particle(particles), oco_particles_table(particles), dt, &err);
//   if (status == OCO_OK) status = oco_particles_migrate(particles, OCO_FLAGGED_PARTICLES, NULL, &err);
//
// <ocotillo/particles_body.h> and <ocotillo/cloud.h> have what a body can call. The order of the particles in memory
// may differ from run to run: tell them by their ids, which the caller chooses and must keep distinct.
#pragma once
#include <ocotillo/field.h>
#include <ocotillo/loop.h>
#include <ocotillo/particles_body.h>

typedef struct oco_particles oco_particles;

enum { OCO_MAX_ATTRIBUTES = 64, OCO_MAX_ATTRIBUTE_NAME = 63 };

/// Zero is each member's default. All ranks must give the same.
typedef struct {
  const char *const *attributes; ///< their names. Each is a double, and is numbered by its place here
  int attribute_count;
  bool reflects[3][2];     ///< at the lower and upper face of each axis. Periodic faces wrap, and the rest remove
  const char *velocity[3]; ///< the attribute that a reflection along each axis negates; none by default
  const char *weight;      ///< the attribute, such as the mass, for a tally's weighted sums; none by default
  int64_t most;            ///< particles that a rank may hold; by default, and at most, 2^31 - 1
} oco_particles_options;

/// What particles or a deposit will hold on one rank. In doubles, so that they cannot overflow.
typedef struct {
  double bytes;         ///< in the backend's memory
  double scratch_bytes; ///< more of it, during a sort
  double message_bytes; ///< more of it, for messages. Staged messages pin as many on the host
} oco_particle_memory;

/// Gives what `count` particles take on the rank with this geometry, if `migrants` of them leave at a time and as many
/// arrive; or why oco_particles_create would refuse. `options` may be NULL.
OCO_API oco_status oco_particles_forecast(const oco_geometry *geometry, const oco_particles_options *options,
                                          double count, double migrants, oco_particle_memory *out, oco_error *err);

/// Creates an empty set. Collective. Borrows `grid`, which must outlive it. `options` may be NULL. On failure `*out`
/// is NULL.
OCO_API oco_status oco_particles_create(const oco_grid *grid, const oco_particles_options *options, oco_particles **out,
                                        oco_error *err);

/// Accepts NULL. It first waits for the GPU.
OCO_API void oco_particles_destroy(oco_particles *particles);

OCO_API const oco_grid *oco_particles_grid(const oco_particles *particles);

/// How many this rank holds, and how many all ranks held after the last migration.
OCO_API int64_t oco_particles_count(const oco_particles *particles);
OCO_API int64_t oco_particles_total(const oco_particles *particles);

/// The number of the attribute with this name, or -1.
OCO_API int oco_particles_find(const oco_particles *particles, const char *name);

// Ranges, tables and views last until the next call that takes the particles as other than `const`.

/// The range of a loop whose `i` is each of this rank's particles; `at` means nothing there. Its reductions cover the
/// grid's ranks.
OCO_API oco_range oco_each_particle(const oco_particles *particles);

/// An argument of a loop, for which the caller passes oco_particles_table.
#define OCO_PARTICLES(name) OCO_VALUE(oco_particle_table, name)
OCO_API oco_particle_table oco_particles_table(const oco_particles *particles);

/// One array, over this rank's particles. If there is no such axis or attribute, the view is not valid.
OCO_API oco_view oco_particles_ids(const oco_particles *particles);
OCO_API oco_view oco_particles_position(const oco_particles *particles, int axis);
OCO_API oco_view oco_particles_attribute(const oco_particles *particles, int attribute);

/// Makes room on this rank for `more` particles than it holds, for oco_particle_new. Storage grows by at least an
/// eighth if it can, and the old is held until the new is filled. Collective. A failure changes no particle.
OCO_API oco_status oco_particles_reserve(oco_particles *particles, int64_t more, oco_error *err);

/// Particles that have gone, over all ranks. The sums are exact, and rounded once.
typedef struct {
  int64_t count;
  double sum[OCO_MAX_ATTRIBUTES];      ///< of each attribute
  double weighted[OCO_MAX_ATTRIBUTES]; ///< of each attribute times the options' `weight`
} oco_particle_tally;

typedef struct {
  oco_particle_tally escaped; ///< past a face of the box
  oco_particle_tally removed; ///< by oco_particle_remove
} oco_particle_losses;

/// Which particles a migration must look at.
typedef enum {
  OCO_ALL_PARTICLES,     ///< positions may have been written in any way
  OCO_FLAGGED_PARTICLES, ///< all moves were by oco_particle_move. A rank where none has to go then reads no particle
} oco_particle_search;

/// Applies the faces, drops the particles that have escaped or are marked, and sends the rest to their ranks, however
/// far. `losses` may be NULL on any rank. Collective. It fails if a position is not finite or a rank has too little
/// room; then every particle is still on the rank that had it.
OCO_API oco_status oco_particles_migrate(oco_particles *particles, oco_particle_search search,
                                         oco_particle_losses *losses, oco_error *err);

/// Particles in arrays of the caller's, in host memory.
typedef struct {
  int64_t count;
  const int64_t *ids;              ///< none may be negative
  const double *positions[3];      ///< one for each of the grid's dimensions
  const double *const *attributes; ///< one for each attribute. NULL, here or for one of them, stands for zeros
} oco_particle_arrays;

/// Adds particles that lie anywhere, and then migrates as for OCO_FLAGGED_PARTICLES. Collective: a rank with none to
/// add passes NULL. On failure none is added.
OCO_API oco_status oco_particles_add(oco_particles *particles, const oco_particle_arrays *arrays,
                                     oco_particle_losses *losses, oco_error *err);

/// Drops all of this rank's particles, with no tally, and keeps their room. Collective.
OCO_API oco_status oco_particles_clear(oco_particles *particles, oco_error *err);

/// Puts each rank's particles in the order of their cells, x fastest, where loops that touch fields are several times
/// faster than in a random one. It changes no result. Collective.
OCO_API oco_status oco_particles_sort(oco_particles *particles, oco_error *err);

// Deposits: begin, run any loops that call oco_deposit_cloud or oco_deposit_in_cell, end, and then store or add.

typedef struct oco_deposit oco_deposit;

enum { OCO_MAX_COMPONENTS = 64 };

/// Zero is each member's default. All ranks must give the same.
typedef struct {
  int components;     ///< 1 by default
  int ghosts;         ///< how far past its own cells a rank may deposit; 1 by default, which clouds need
  bool mirrors[3][2]; ///< what falls past this face of the box is mirrored back. If not, and not periodic, it is lost
  const int *odd;     ///< for each component, the OCO_FACE_ flags of the axes whose mirrors negate it; none by default
  int bits;           ///< the least amount is at least 2^bits quanta, if two words allow; 32 by default
} oco_deposit_options;

/// The sizes of all the amounts that one component will get, on all ranks.
typedef struct {
  double total; ///< no less than their sum, or the sums may overflow unseen
  double least; ///< the smallest that matters, which the quantum divides; 0 if that is not known
} oco_amounts;

/// Finds those of an attribute, with the same bits on any ranks. Collective.
OCO_API oco_status oco_particles_amounts(const oco_particles *particles, int attribute, oco_amounts *out,
                                         oco_error *err);

/// Gives what a deposit takes on the rank with this geometry, or why oco_deposit_create would refuse. `options` may be
/// NULL, and so may `amounts`, for the most that it can take.
OCO_API oco_status oco_deposit_forecast(const oco_geometry *geometry, const oco_deposit_options *options,
                                        const oco_amounts *amounts, oco_particle_memory *out, oco_error *err);

/// Collective. Borrows `grid`, which must outlive it. `options` may be NULL. On failure `*out` is NULL.
OCO_API oco_status oco_deposit_create(const oco_grid *grid, const oco_deposit_options *options, oco_deposit **out,
                                      oco_error *err);

/// Accepts NULL. It first waits for the GPU.
OCO_API void oco_deposit_destroy(oco_deposit *deposit);

/// Sets the sums to 0, and chooses each component's quantum from its `amounts`, which all ranks must give alike. A sum
/// is one word, with a quantum of at most 2^-61 of the total, if that leaves every least amount its `bits`. Otherwise
/// it is two, with one of at most 2^-125 of it. Collective. On the GPU the work may still be queued.
OCO_API oco_status oco_deposit_begin(oco_deposit *deposit, const oco_amounts *amounts, oco_error *err);

/// An argument of a loop, for which the caller passes oco_deposit_target_of. That lasts from `begin` to `end`.
#define OCO_DEPOSIT(name) OCO_VALUE(oco_deposit_target, name)
OCO_API oco_deposit_target oco_deposit_target_of(const oco_deposit *deposit);

/// Adds the ghosts to the cells that they are images of, across ranks, periodic faces and mirrors. Collective. It fails
/// if an amount was not finite, was above its total, or was out of the rank's reach.
OCO_API oco_status oco_deposit_end(oco_deposit *deposit, oco_error *err);

/// These store `factor` times one component's sums in the real cells of a view of doubles or floats, or add that to
/// them. For a density, the factor is 1 over a cell's volume. On the GPU they wait for earlier work, to refuse any
/// amount that came after the end; their own may still be queued.
OCO_API oco_status oco_deposit_store(const oco_deposit *deposit, int component, double factor, oco_view to,
                                     oco_error *err);
OCO_API oco_status oco_deposit_add(const oco_deposit *deposit, int component, double factor, oco_view to,
                                   oco_error *err);
