// A package: one piece of physics, in a folder of its own. docs/architecture.md shows how to write one.
#pragma once
#include "core/options.h"
#include "io/attributes.h"
#include "problems/problem.h"
#include <ocotillo/field.h>
#include <ocotillo/snapshot.h>
#include <stdio.h>

typedef struct oco_state oco_state;

enum { OCO_LOADED_GAS = 1 << OCO_PARTICLE_KINDS };

/// It queues work for the step in hand and returns, so it must not wait for the GPU. Failures go to oco_trouble.
typedef void oco_step_hook(oco_state *state, void *self);

/// Only `declare` is required. `settings` is the package's own struct. All hooks after `declare` are called on every
/// rank, in the order of packages/list.h, and only if the package is on.
typedef struct {
  const char *title;        ///< of its keys, in the manual
  const char *cholla_flag;  ///< the flag of Cholla's build that has this physics, if any
  const char *turned_on_by; ///< a key. The banner names those that have one, and so does a restart from such a build

  bool needs_no_gas; ///< it can be on with gas=0

  /// Those that it declares when it is `turned_on_by` that key, so that a restart which would lose one can name the
  /// key. The table ends with one that has no name.
  const oco_variable *variables;

  /// They fill its settings, which start as zeros. Text does not: its member is for what the package makes of it.
  oco_key_table keys;

  /// Checks its keys against each other and against the gas, which is all of `fluid` that is known. Faults go to
  /// oco_parameters_reject, and `warnings` takes whole lines.
  void (*configure)(void *settings, const oco_fluid_options *fluid, oco_parameters *parameters, FILE *warnings);

  /// Once the problem is prepared: checks its keys against that, and reads its tables. Collective.
  oco_status (*prepare)(void *settings, oco_problem *problem, oco_parameters *parameters, oco_error *err);

  /// Returns whether it is on. If so, it declares what it needs in `fluid->registry`, and keeps the numbers that it is
  /// given in its settings. It is called more than once, at first with a blank problem, so whether it has advected
  /// variables must follow from its keys alone.
  bool (*declare)(void *settings, oco_fluid_options *fluid, const oco_problem *problem);

  /// Once it is declared for the run's own problem: rejects keys that do not suit the whole `fluid`.
  void (*check)(const void *settings, const oco_fluid_options *fluid, oco_parameters *parameters);

  /// Adds lines to `warnings`, once it is declared for the run's own problem.
  void (*warn)(const void *settings, const oco_problem *problem, FILE *warnings);

  /// `*self` is what the later hooks get. It starts as the settings, and may be replaced by an object that `destroy`
  /// frees, after a failure too. Collective, though the ranks need not agree on its status.
  oco_status (*create)(oco_state *state, void **self, oco_error *err);
  void (*destroy)(void *self);

  /// What `create` allocates on the rank with this geometry.
  double (*bytes)(const void *settings, const oco_geometry *geometry, const oco_fluid_options *options);

  /// What `start` takes of the backend's memory for a while.
  double (*start_bytes)(const void *settings, const oco_geometry *geometry, const oco_fluid_options *fluid);

  /// Completes the start state, once the gas is set. `loaded` has a bit for each kind of particle that came from a
  /// file, and OCO_LOADED_GAS if that did. Collective.
  oco_status (*start)(oco_state *state, void *self, unsigned loaded, oco_error *err);

  /// Refuses a state at step 0 whose gas is valid, but whose own variables are not. Collective.
  oco_status (*check_start)(oco_state *state, void *self, oco_error *err);

  /// Works out what follows from the gas and the particles: once those have been set from outside, and after a step
  /// whose work on cells has changed any density. Collective.
  oco_status (*derive)(oco_state *state, void *self, oco_error *err);

  /// On the host, before a step is queued. It sees every step only if the package sets `needs_host`. Collective.
  oco_status (*begin_step)(oco_state *state, void *self, oco_tick tick, oco_error *err);

  /// For a package that sets `splits_step`: work on the whole state that is split off from the integrator's, and may
  /// wait for the backend. It uses the side slot of core/records.h. Both are collective.
  ///
  /// The first may point `state->start` to a field of its own, and is called in the reverse order, so that the step is
  /// symmetric. The second follows any repair, and precedes the work on cells. It may trade `state->next` for a field
  /// of its own, and must then set `*changed`.
  oco_status (*before_integrator)(oco_state *state, void *self, oco_tick tick, oco_error *err);
  oco_status (*after_integrator)(oco_state *state, void *self, oco_tick tick, bool *changed, oco_error *err);

  /// Before the integrator, and after the work on cells. A state that was set from outside gets both too, as if a step
  /// of the last one's length had just led to it.
  oco_step_hook *before_step, *after_step;

  /// Fills the ghosts of its faces `within` that box, after the hydro has filled the others.
  void (*fill_ghosts)(oco_state *state, void *self, oco_field *field, oco_box within);

  /// On the host: a step has been accepted; or the step that was begun, if any, has failed or will be taken again.
  void (*commit)(oco_state *state, void *self);
  void (*undo)(oco_state *state, void *self);

  /// For a package that sets `splits_step`: what cannot be undone, and so follows the step's acceptance. If it changes
  /// the gas or any mass, it sets `*changed`, and all is derived and assessed again. After a failure here, all
  /// are called again before the next step, on a restart too. Collective.
  oco_status (*end_step)(oco_state *state, void *self, bool *changed, oco_error *err);

  /// Adds the density of its own matter to the real cells of a view. Collective.
  oco_status (*add_mass)(oco_state *state, void *self, oco_view density, oco_error *err);

  /// Writes the measures that it has declared to their places in `values`. Collective.
  oco_status (*measure)(oco_state *state, void *self, double *values, oco_error *err);

  /// Between steps: works out the variables that it has declared as `shown`. Collective.
  oco_status (*before_output)(oco_state *state, void *self, oco_error *err);

  /// For what a restart needs besides the variables and totals that were declared. The file may come from a run without
  /// the package, or on a coarser grid. The variables that it lacks are zeros by then, and `load` may set them.
  void (*save)(const oco_state *state, const void *self, oco_attributes *attributes);
  oco_status (*load)(oco_state *state, void *self, const oco_snapshot *file, oco_error *err);
} oco_package;

/// For `configure`: rejects a key that `is_on`, if the gas carries no energy.
void oco_refuse_without_energy(oco_parameters *parameters, const oco_fluid_options *fluid, const char *key, bool is_on);

/// Likewise: warns of each of the `keys`, between blanks, that is given though it `lacks` that.
void oco_warn_of_idle_keys(const oco_parameters *parameters, const char *keys, const char *lacks, FILE *warnings);
