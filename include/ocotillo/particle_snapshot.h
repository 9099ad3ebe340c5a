// Particles in HDF5 files, laid out as Cholla's N_particles.h5.R. Each file has the attribute `n_particles_local`, and
// a 1D dataset for `particle_IDs`, for `pos_x` to `pos_z` along the grid's dimensions, and for each attribute.
#pragma once
#include <ocotillo/particles.h>
#include <ocotillo/snapshot.h>

/// Each rank R writes its particles to `path`.R, in their order in memory, with the header attributes and its cells of
/// the fields in `contents`. That may be NULL, and its `max_parts` must be 0. Creates folders, and replaces older files
/// only once all the new ones are on disk. It refuses particles that are flagged to migrate. Collective.
OCO_API oco_status oco_particle_snapshot_write(const oco_particles *particles, const char *path,
                                               const oco_snapshot_contents *contents, oco_error *err);

typedef struct oco_particle_snapshot oco_particle_snapshot;

/// Opens the files `path`.R that any number of ranks wrote, or if there are none, the one file `path`. Checks that none
/// is missing, cut short, inconsistent or from another output. Collective. On failure `*out` is NULL.
OCO_API oco_status oco_particle_snapshot_open(MPI_Comm comm, const char *path, oco_particle_snapshot **out,
                                              oco_error *err);

/// Accepts NULL. Not collective.
OCO_API void oco_particle_snapshot_close(oco_particle_snapshot *snapshot);

/// The particles in all of its files.
OCO_API int64_t oco_particle_snapshot_total(const oco_particle_snapshot *snapshot);

/// Whether its particles have a dataset of this name. False if there are no particles.
OCO_API bool oco_particle_snapshot_has(const oco_particle_snapshot *snapshot, const char *name);

/// The header of one of its files, for oco_snapshot_numbers and oco_snapshot_text. Lasts as long as it is open.
OCO_API const oco_snapshot *oco_particle_snapshot_header(const oco_particle_snapshot *snapshot);

/// Replaces the particles by the snapshot's, each of which goes to its rank from whichever file has it. One that lies
/// past a face that removes is an error. `defaults` is NULL, or has for each attribute its value in a file that lacks
/// its dataset, or NaN if that is an error. Where another program wrote no ids, the particles are numbered from 0 in
/// the order of the files. Collective over the grid's ranks. On failure no particles are left.
OCO_API oco_status oco_particle_snapshot_read(const oco_particle_snapshot *snapshot, const double *defaults,
                                              oco_particles *particles, oco_error *err);
