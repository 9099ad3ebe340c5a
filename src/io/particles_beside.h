// The files of particles that belong to a snapshot, or that stand alone.
#pragma once
#include "io/particles_reader.h"

/// The kinds of particle, as the names of their files have them.
enum { OCO_PARTICLE_FILE_KINDS = 2 };
extern const char *const oco_particle_file_kinds[OCO_PARTICLE_FILE_KINDS];

/// N_particles.h5 for N.h5, and so on.
oco_path oco_particles_beside(const char *snapshot, int kind);

/// The attribute in which a snapshot counts those of its run.
oco_path oco_particle_count_attribute(int kind);

/// As oco_snapshot_open, but it also takes N_particles.h5 or one of its parts, as a snapshot with no fields.
oco_status oco_output_open(MPI_Comm comm, const char *path, oco_snapshot **out, oco_error *err);

/// Leaves `*out` NULL if the snapshot has none of that kind. Refuses files that are missing, or from another output.
/// Collective.
oco_status oco_open_particles_of(MPI_Comm comm, const oco_snapshot *snapshot, int kind, oco_particle_snapshot **out,
                                 oco_error *err);

/// Only its name tells.
int oco_kind_of_particle_file(const char *path);
