// What the hydro and the packages of one run declare: variables, columns of the history, passes and faults. Memory,
// ghosts, snapshots, restarts, views and the history all follow from it. It is a plain value, with no memory of its
// own.
#pragma once
#include "kernels/passes/pass.h"
#include <ocotillo/status.h>

enum {
  OCO_MOST_VARIABLES = OCO_MOST_OF_GAS + OCO_MAX_SCALARS + OCO_MOST_AUXILIARY,
  OCO_MOST_MEASURES = 72,
  OCO_MOST_PASSES = 56
};

typedef struct {
  char name[32]; ///< in snapshots and views
  int faces;     ///< OCO_FACE_ flags, if it does not lie at the cells' centres
  int odd;       ///< the same flags, for the axes whose walls reverse its sign
  bool sticks;   ///< a no-slip wall reverses its sign along any axis
  bool saved;    ///< it goes into snapshots, and a restart needs it
  bool derived;  ///< but does not need this one, which a `derive` hook works out
  bool shown;    ///< a `before_output` hook works it out, and slices and projections have it

  /// It is a density that moves with the mass flux, as a scalar does, and is always saved. Any other variable is
  /// auxiliary: it has one copy, which a step that is taken again does not restore.
  bool advected;
  bool own_ghosts; ///< of an auxiliary one: its package fills them, or needs none

  bool joins_previous; ///< of an advected one: refinement keeps the sum of its fraction and the last one's in range too
  bool is_started_by_package; ///< which a built-in set-up leaves alone
  double start_fraction;      ///< of an advected one, where a start sets none
} oco_variable;

/// Its name is empty if it is not shown.
typedef struct {
  char name[56];
  bool is_users; ///< any other column of its name gives way
} oco_column_declaration;

/// How a pass comes to its cells.
typedef enum {
  OCO_BY_BOX,    ///< all of its boxes
  OCO_BY_STREAM, ///< the same, for one that reads all the gas of `next` in each step
  OCO_BY_LIST,   ///< those in its list
  OCO_BY_TEAMS,  ///< the same, on a GPU with a team of threads each
  OCO_BY_PATCHES ///< all of its first box, as kernels/passes/patch.h says
} oco_walk;

/// The function visit_NAME of the kernels.
typedef struct {
  const char *name;
  int sums, maxima;     ///< how many of the first it may note
  bool notes_fractions; ///< it may note all of a step's maxima, with the scalars' fractions
  oco_walk walk;
  int values; ///< that a patch holds of each cell
  int blocks; ///< that must fit a GPU's multiprocessor, which limits a thread's registers; 0 leaves it to the walk
} oco_pass_declaration;

/// What a kernel has noted with note_fault.
typedef struct {
  const char *step, *cell; ///< in words
  int code;
  oco_scheme scheme;
} oco_fault;

/// Fails with OCO_ERR_STATE and the message for that fault.
typedef oco_status oco_explainer(const oco_fault *fault, oco_error *err);

typedef struct {
  /// First those that the integrator evolves, in the order of kernels/scheme.h; then the auxiliary ones.
  oco_variable variables[OCO_MOST_VARIABLES];
  int variable_count, evolved, scalars;

  oco_column_declaration totals[OCO_MOST_TOTALS], measures[OCO_MOST_MEASURES];
  oco_pass_declaration passes[OCO_MOST_PASSES];
  oco_explainer *faults[OCO_MOST_FAULTS];
  const char *causes[OCO_MOST_CAUSES]; ///< by their numbers
  int total_count, measure_count, pass_count, fault_count, argument_count;

  bool has_cell_work; ///< every step needs the pass over the cells, and not only one that was repaired
  bool can_outrun;    ///< something may speed the gas up so much within a step that it must be taken again
  bool needs_host;    ///< a `begin_step` hook must see each step, so steps cannot be queued
  bool splits_step;   ///< a package works before or after the integrator, which needs the host too
  bool overflowed;    ///< one of the lists above has had no room
} oco_registry;

/// Returns its number among the scalars if it is advected, and else among the auxiliary variables.
int oco_declare_variable(oco_registry *registry, oco_variable variable);

/// One of the gas's own, which come before all scalars.
void oco_declare_conserved(oco_registry *registry, oco_variable variable);

/// A column that adds up, exactly, what the steps note for it with note_sum. A restart goes on from its saved value.
/// Returns its number for note_sum. With no `name` it is not shown.
int oco_declare_total(oco_registry *registry, const char *name);

/// A column that the `measure` hook finds from the present state. Returns its place among that hook's values.
int oco_declare_measure(oco_registry *registry, const char *name);

void oco_declare_pass(oco_registry *registry, oco_pass_declaration pass);

/// Returns the first of as many places among the pass's `arguments` as hold so many bytes.
int oco_declare_arguments(oco_registry *registry, size_t bytes);

/// A way for a kernel to end the run, with a cell to blame. Returns its number for note_fault.
int oco_declare_fault(oco_registry *registry, oco_explainer *explain);

/// Something that may limit the step: a cell's, by limit_step, or the host's, by oco_limit_step. The history has its
/// `number`, which must never change, and messages have its `name`, which must last. docs/running.md lists them.
void oco_declare_cause(oco_registry *registry, int number, const char *name);

/// Once all is declared: hides the columns whose names a problem has taken.
void oco_registry_finish(oco_registry *registry);

/// Its place in `variables`, or -1.
int oco_find_variable(const oco_registry *registry, const char *name);

oco_yield oco_yield_of(const oco_registry *registry, oco_pass_declaration pass);
