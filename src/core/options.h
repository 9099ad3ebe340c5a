// All that decides what a fluid is. It is known before anything is allocated.
#pragma once
#include "core/registry.h"

/// The kinds of face. Those whose ghosts are no image of the grid come last, and count as open: they tally what
/// crosses.
// clang-format off
#define OCO_BOUNDARIES(ROW) \
  ROW(periodic, PERIODIC)   \
  ROW(reflect, REFLECT)     \
  ROW(noslip, NOSLIP)       \
  ROW(tied, TIED)           \
  ROW(outflow, OUTFLOW)     \
  ROW(diode, DIODE)         \
  ROW(custom, CUSTOM)       \
  ROW(closed, CLOSED)
// clang-format on

#define OCO_BOUNDARY_ENUM_(stem, NAME) OCO_##NAME,
typedef enum { OCO_BOUNDARIES(OCO_BOUNDARY_ENUM_) } oco_fluid_boundary;

/// In the order of io/particle_columns.h.
typedef enum { OCO_MASSIVE, OCO_TRACERS, OCO_PARTICLE_KINDS } oco_particle_kind;

typedef struct {
  oco_scheme scheme;
  double gamma, sound_speed, cfl; ///< an isothermal gas has a gamma of 1, and an ideal one a sound_speed of 0
  double dt_max;                  ///< 0 for none
  oco_units units;
  double mu;       ///< the mean molecular weight
  int own_scalars; ///< the problem's, which come before any of the packages'
  oco_fluid_boundary boundary[3][2];
  bool undecided[3][2]; ///< a diode that the start state may yet turn to outflow
  oco_settings_bytes settings;
  bool no_gas;                          ///< there are only particles, and the one variable is their density
  double particles[OCO_PARTICLE_KINDS]; ///< how many the run is expected to start with
  bool is_sample;                       ///< it only checks a block of a start state, and so derives nothing

  /// oco_fluid_declare works these out, and also the scheme's scalars, gravity and sealed faces.
  oco_registry registry;
  struct {
    int variable, total;
  } work;           ///< the numbers of gravity's
  int limit_column; ///< the first of the measures of driver/limit.h
  int capped_steps; ///< with `dt_max`: the total of the steps that it has limited
  int reach;        ///< how many ghosts a step reads
  int ghosts;       ///< how many the fields have
} oco_fluid_options;

static inline void oco_need_ghosts(oco_fluid_options *options, int ghosts) {
  if (options->ghosts < ghosts) options->ghosts = ghosts;
}

/// A face is 2 * axis, plus 1 on the upper side.
static inline oco_fluid_boundary oco_face_kind(const oco_fluid_options *options, int face) {
  return options->boundary[face / 2][face % 2];
}

static inline bool oco_is_mirror(oco_fluid_boundary kind) {
  return kind == OCO_REFLECT || kind == OCO_NOSLIP || kind == OCO_TIED;
}

/// Whether it takes the flux of kernels/stage/sealed.h.
static inline bool oco_is_sealed(oco_fluid_boundary kind) { return kind == OCO_TIED || kind == OCO_CLOSED; }

static inline bool oco_is_wall(oco_fluid_boundary kind) { return oco_is_mirror(kind) || oco_is_sealed(kind); }

/// Whether the problem's boundary hook fills its ghosts.
static inline bool oco_is_custom(oco_fluid_boundary kind) { return kind == OCO_CUSTOM || kind == OCO_CLOSED; }

static inline bool oco_face_is_open(const oco_fluid_options *options, int face) {
  return face / 2 < options->scheme.dimensions && oco_face_kind(options, face) >= OCO_OUTFLOW;
}

static inline bool oco_has_boundary(const oco_fluid_options *options, oco_fluid_boundary kind) {
  for (int face = 0; face < 2 * options->scheme.dimensions; face++)
    if (oco_face_kind(options, face) == kind) return true;
  return false;
}

/// A bit for each face of the grid that `is` such.
static inline unsigned oco_faces_that(const oco_fluid_options *options, bool is(oco_fluid_boundary kind)) {
  unsigned faces = 0;
  for (int face = 0; face < 2 * options->scheme.dimensions; face++)
    faces |= (unsigned)is(oco_face_kind(options, face)) << face;
  return faces;
}

static inline bool oco_has_open_face(const oco_fluid_options *options) {
  for (int face = 0; face < 6; face++)
    if (oco_face_is_open(options, face)) return true;
  return false;
}
