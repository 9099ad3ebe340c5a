// What a problem file sees: the hooks that it may define, and their arguments. For host and device.
#pragma once
#include <math.h>
#include <ocotillo/cosmology.h>
#include <ocotillo/key.h>
#include <ocotillo/random.h>
#include <ocotillo/units.h>

enum { OCO_MAX_SCALARS = 32, OCO_MAX_TALLIES = 16, OCO_MAX_MEASURES = 16, OCO_MAX_MEMO = 512 };
enum { OCO_MAX_DERIVED = 8, OCO_MAX_REASON = 199 };

/// Where and when a hook is called.
typedef struct {
  double x, y, z;
  int64_t i, j, k; ///< the global index of the cell
  double t, dt;
} oco_point;

typedef struct {
  double x, y, z;
} oco_vector;

/// The gradients of the primitive variables in a cell, by centred differences: `vx.y` is dvx/dy.
typedef struct {
  oco_vector rho, vx, vy, vz, p, bx, by, bz;
} oco_gradients;

/// The gas in one cell. Magnetic pressure is B^2 / 2, and scalars are mass fractions.
typedef struct {
  double rho, vx, vy, vz, p, bx, by, bz, scalar[OCO_MAX_SCALARS];
  double potential;                ///< of self-gravity, to read only; 0 without it, in `initial` and in `boundary`
  const oco_gradients *gradients_; ///< see oco_gradients_of
} oco_gas;

/// Each is a squared length over a time.
typedef struct {
  double viscosity, conduction, resistivity;
} oco_diffusivities;

/// What `each_step` has asked for, by oco_ask_for_output and oco_stop.
typedef struct {
  bool output;
  char stop[OCO_MAX_REASON + 1]; ///< the reason, or empty
} oco_requests;

/// What every hook can read.
typedef struct {
  double gamma, end_time;
  int dimensions;
  int scalars; ///< how many the run carries
  bool mhd;
  int64_t cells[3];
  double lower[3], length[3], spacing[3];
  double volume;                 ///< of one cell
  double memo[OCO_MAX_MEMO];     ///< what `each_step` last wrote; every snapshot stores it
  double mu;                     ///< the mean mass of a particle, in proton masses
  oco_units units;               ///< the run's, for that mass
  double sound_speed;            ///< of an isothermal gas, whose `gamma` is 1; else 0
  double gravitational_constant; ///< of self-gravity, in code units
  int64_t particles;             ///< how often `place` is called, which `prepare` sets
  int64_t prng_seed;             ///< that key
  oco_cosmology cosmology;
  oco_requests requests_;
} oco_setup;

/// Runs once, after the keys are read. It may fill the rest of their struct and the memo, may turn `mhd` on, and may
/// set `particles`. Returns NULL, or the reason why the problem cannot run.
typedef const char *oco_prepare_hook(oco_setup *setup);
/// `gas` starts as zeros. With MHD it is also called at the centre of each lower face, for the normal B.
typedef void oco_initial_hook(const oco_setup *setup, oco_point at, oco_gas *gas);
/// A vector potential, taken at the centres of edges. Its curl is added to the B of `initial`.
typedef oco_vector oco_potential_hook(const oco_setup *setup, oco_point at);
/// `face` is 2 * axis, plus 1 on the upper side. `ghost` starts as a copy of `edge`.
typedef void oco_boundary_hook(const oco_setup *setup, oco_point at, int face, const oco_gas *edge,
                               const oco_gas *mirror, oco_gas *ghost);
typedef oco_vector oco_gravity_hook(const oco_setup *setup, oco_point at);
/// `tally` starts at zero for each cell.
typedef void oco_update_hook(const oco_setup *setup, oco_point at, oco_gas *gas, double *tally);
typedef double oco_longest_step_hook(const oco_setup *setup, oco_point at, const oco_gas *gas);
/// `measures` start at the value that leaves each sum, minimum or maximum as it is.
typedef void oco_measure_hook(const oco_setup *setup, oco_point at, const oco_gas *gas, double *measures);
typedef void oco_each_step_hook(const oco_setup *setup, double t, double dt, const double *measures, double *memo);
/// `diffusivities` start as the keys give them.
typedef void oco_diffusion_hook(const oco_setup *setup, oco_point at, const oco_gas *gas,
                                oco_diffusivities *diffusivities);
/// `fields` start as zeros.
typedef void oco_derive_hook(const oco_setup *setup, oco_point at, const oco_gas *gas, double *fields);

/// The hooks that can have gradients.
enum { OCO_IN_MEASURE = 1, OCO_IN_UPDATE = 2, OCO_IN_DERIVE = 4 };

enum { OCO_MAX_PARTICLE_ATTRIBUTES = 8, OCO_MAX_PARTICLE_REACH = 4 };

/// A massive particle. Along a collapsed axis it lies in the box's middle.
typedef struct {
  double x, y, z, vx, vy, vz, mass;
  double attribute[OCO_MAX_PARTICLE_ATTRIBUTES]; ///< those that the problem names
  int64_t id;                                    ///< to read only
  bool removed;                                  ///< set it to be rid of the particle
} oco_particle;

/// Amounts, not densities: mass, momentum, total energy, and each scalar's mass.
typedef struct {
  double mass, px, py, pz, energy, scalar[OCO_MAX_SCALARS];
} oco_gift;

/// The cells about a particle, or about a cell that may form one. Its members serve the three functions below, whose i,
/// j and k count from its own cell.
typedef struct oco_nearby {
  bool (*look_)(struct oco_nearby *nearby, int i, int j, int k, oco_point *at, oco_gas *gas);
  void (*give_)(struct oco_nearby *nearby, int i, int j, int k, const oco_gift *gift, double share);
} oco_nearby;

/// Gives a cell's centre, on the particle's side of any periodic face, and its gas before any gift of this step. False
/// if there is no such cell: past a face of the box, or off a collapsed axis. Such a cell takes no gift.
OCO_INLINE bool oco_look(oco_nearby *nearby, int i, int j, int k, oco_point *at, oco_gas *gas) {
  return nearby->look_(nearby, i, j, k, at, gas);
}

/// Adds amounts of either sign to a cell. The particle loses that mass and momentum once its hook has returned.
OCO_INLINE void oco_give(oco_nearby *nearby, int i, int j, int k, const oco_gift *gift) {
  nearby->give_(nearby, i, j, k, gift, 0);
}

/// Moves that share of a cell's gas, in [0, 1), to the particle in the same way. The magnetic field stays. Where
/// several take from one cell, each gets less, so that some is left.
OCO_INLINE void oco_take(oco_nearby *nearby, int i, int j, int k, double share) {
  nearby->give_(nearby, i, j, k, NULL, share);
}

/// On the host, for each id below `setup->particles`. The rest of `particle` starts as zeros.
typedef void oco_place_hook(const oco_setup *setup, oco_particle *particle);
/// After each step, in each cell, where `particle_density` is that of the particles there. `particle` starts with the
/// cell's centre and velocity. If it is given a mass, it is made of so much of the cell's gas, with its velocity.
/// `nearby` serves oco_look alone.
typedef void oco_form_hook(const oco_setup *setup, oco_point at, const oco_gas *gas, double particle_density,
                           oco_particle *particle, oco_nearby *nearby);
/// After each step, for each particle; `at` is its cell. It may be called again with the same arguments.
typedef void oco_particle_hook(const oco_setup *setup, oco_point at, oco_particle *particle, oco_nearby *nearby);

typedef enum { OCO_MEASURE_SUM, OCO_MEASURE_MIN, OCO_MEASURE_MAX } oco_measure_kind;

typedef struct {
  const char *name;
  oco_measure_kind kind;
} oco_measure;

typedef struct {
  const oco_key *table;
  int count;
  size_t bytes; ///< of the struct that they fill
} oco_key_table;

/// The array `table` of keys, and the struct `type` that holds their values. It must hold no pointers.
#define OCO_KEYS(type, table)                                                                                          \
  { table, sizeof(table) / sizeof(oco_key), sizeof(type) }

/// What a file defines, as `OCO_PROBLEM = {.initial = ...};`. Every member is optional.
typedef struct {
  oco_key_table keys;
  int dimensions; ///< the fewest that it needs
  bool mhd;       ///< implied by `potential`
  const char *scalars[OCO_MAX_SCALARS], *tallies[OCO_MAX_TALLIES];
  oco_measure measures[OCO_MAX_MEASURES];
  oco_prepare_hook *prepare;
  oco_initial_hook *initial;
  oco_potential_hook *potential;
  oco_boundary_hook *boundary;
  oco_gravity_hook *gravity;
  oco_update_hook *update;
  oco_longest_step_hook *longest_step;
  oco_measure_hook *measure;
  oco_each_step_hook *each_step;
  oco_diffusion_hook *diffusion;
  int species;                         ///< how many of the first scalars add up to 1
  int gradients;                       ///< the OCO_IN_ flags of the hooks that call oco_gradients_of
  const char *fields[OCO_MAX_DERIVED]; ///< what `derive` gives, for snapshots and images
  oco_derive_hook *derive;
  const char *particle_attributes[OCO_MAX_PARTICLE_ATTRIBUTES];
  int particle_reach; ///< how many cells from its own a particle may look, give and take
  oco_place_hook *place;
  oco_form_hook *form;
  oco_particle_hook *particle;
} oco_problem_file;

#ifndef OCO_PROBLEM_SYMBOL
#define OCO_PROBLEM_SYMBOL oco_this_problem
#endif
#ifdef __cplusplus
#define OCO_PROBLEM static constexpr oco_problem_file oco_this_problem
/// Converts to any pointer, as C's `void *` does.
struct oco_pointer {
  void *address;
  template <class T> operator T *() const { return static_cast<T *>(address); }
};
#else
#define OCO_PROBLEM const oco_problem_file OCO_PROBLEM_SYMBOL
typedef void *oco_pointer;
#endif

/// The struct that holds the file's keys. Only `prepare` may write to it.
OCO_INLINE oco_pointer oco_keys(const oco_setup *setup) {
  oco_pointer keys = {(void *)(setup + 1)};
  return keys;
}

/// Of the `gas` that a hook is given. All are NaN unless `.gradients` names that hook. Those of `update` are from the
/// step's start.
OCO_INLINE oco_gradients oco_gradients_of(const oco_gas *gas) {
  const oco_vector none = {NAN, NAN, NAN};
  const oco_gradients unknown = {none, none, none, none, none, none, none, none};
  return gas->gradients_ ? *gas->gradients_ : unknown;
}

/// Of the vector whose components have these gradients: the vorticity of `vx`, `vy` and `vz`, or the current of B's.
OCO_INLINE oco_vector oco_curl(oco_vector x, oco_vector y, oco_vector z) {
  const oco_vector curl = {z.y - y.z, x.z - z.x, y.x - x.y};
  return curl;
}

/// For `each_step`: an output follows the step that is about to be taken.
OCO_INLINE void oco_ask_for_output(const oco_setup *setup) { ((oco_setup *)setup)->requests_.output = true; }

/// For `each_step`: that step is the run's last, and a snapshot follows it.
OCO_INLINE void oco_stop(const oco_setup *setup, const char *reason) {
  char *stop = ((oco_setup *)setup)->requests_.stop;
  if (!reason || !*reason) reason = "no reason given";
  int length = 0;
  for (; length < OCO_MAX_REASON && reason[length]; length++) stop[length] = reason[length];
  stop[length] = 0;
}

OCO_INLINE double oco_centre_(double lower, double spacing, int64_t index) {
  return lower + (double)index * spacing + 0.5 * spacing;
}

/// The coordinate of the centre of the cell with this global index.
OCO_INLINE double oco_centre(const oco_setup *setup, int axis, int64_t index) {
  return oco_centre_(setup->lower[axis], setup->spacing[axis], index);
}

/// Columns of numbers, read from the file that a key of type OCO_KEY_TABLE names. With no file it has no rows.
typedef struct {
  int rows, columns;
  bool rising;     ///< whether column 0 is
  double first;    ///< the first number of column 0
  double per_step; ///< where column 0 rises evenly, the inverse of its step; else 0
  int64_t offset;  ///< of the numbers, in bytes from the setup
  char file[4096];
} oco_table;

OCO_INLINE const double *oco_row(const oco_setup *setup, const oco_table *table, int row) {
  return (const double *)((const char *)setup + table->offset) + row * table->columns;
}

/// The value of `column` where column 0 is `x`: linear between rows and constant beyond them. NaN unless column 0
/// rises. Even steps need no search.
OCO_INLINE double oco_interpolate(const oco_setup *setup, const oco_table *table, int column, double x) {
  if (!table->rising || column < 0 || column >= table->columns) return NAN;
  const int last = table->rows - 1;
  double place = (x - table->first) * table->per_step; // in rows
  if (table->per_step == 0) {
    int low = 0;
    for (int high = last; high - low > 1;) {
      const int middle = (low + high) / 2;
      if (x < *oco_row(setup, table, middle))
        high = middle;
      else
        low = middle;
    }
    const double *row = oco_row(setup, table, low);
    place = low + (x - row[0]) / (row[table->columns] - row[0]);
  }
  if (place >= last) return oco_row(setup, table, last)[column];
  if (place < 0) place = 0;
  const int low = place > 0 ? (int)place : 0;
  const double *value = oco_row(setup, table, low) + column;
  return value[0] + (place - low) * (value[table->columns] - value[0]);
}
