// What a pass is given. A pass visits cells one at a time and in any order. For host and device.
#pragma once
#include "kernels/passes/record.h"
#include "utils/exact_sum.h"

enum { OCO_PASS_THREADS = 128 };  ///< in a block of a GPU
enum { OCO_TEAM = 8 };            ///< threads that visit one cell together, where a pass asks for that
enum { OCO_LAST_ROUND = 0x7fff }; ///< of flux correction, that a flag can hold
enum { OCO_FLAG_BANDS = 8 };      ///< flags that a thread reads at once, so that their waits overlap
enum { OCO_MOST_AUXILIARY = 16 }; ///< variables that are not advected
enum { OCO_MOST_ARGUMENTS = 16 }; ///< places for what packages hand their kernels besides their settings

/// Room for the settings of all packages, whose types only the later folders know.
typedef union {
  uint32_t words[200];
  double alignment;
} oco_settings_bytes;

/// The sums and the maxima of the pass `diagnostics`.
enum { OCO_TOTAL_MAGNETIC = OCO_ENERGY + 1, OCO_TOTALS };
enum {
  OCO_LEAST_DENSITY,
  OCO_MOST_DENSITY,
  OCO_LEAST_PRESSURE,
  OCO_MOST_PRESSURE,
  OCO_MOST_SPEED,      ///< squared
  OCO_MOST_FIELD,      ///< squared
  OCO_MOST_DIVERGENCE, ///< times the cell size along x
  OCO_MOST_WALL_FIELD, ///< through a reflecting wall
  OCO_MOST_FINE_FIELD, ///< the part of a face's B that single precision cannot hold
  OCO_MOST_OUTWARD,    ///< for each face of the whole grid, the momentum out of it in the cells beside it
  OCO_DIAGNOSTIC_MAXIMA = OCO_MOST_OUTWARD + 6
};

typedef struct {
  oco_step step;

  /// The cells to visit. Only passes over the boundary use more than the first: one for each face.
  oco_box box[6];
  oco_box real; ///< the rank's own cells

  oco_record *record;  ///< holds the step's tick and verdict
  oco_exact_sum *sums; ///< face f adds to those from 2f on
  bool unless_failed;  ///< do nothing if the integrator has left a cell for flux correction

  double cfl;
  oco_units units;     ///< in an expanding box, their proper values in the middle of the step
  double scale_factor; ///< at that time; 0 if the box does not expand
  oco_settings_bytes settings;
  void *auxiliary[OCO_MOST_AUXILIARY]; ///< in the order of their declaration, with the step's strides
  double arguments[OCO_MOST_ARGUMENTS]
                  [10]; ///< each is the bytes of a package's own struct, which may change and hold pointers
  const struct oco_problem *problem; ///< for its hooks, on the CPU

  bool diode[6];        ///< for the pass `outflow`
  bool is_cut_above;    ///< for passes over ghosts: they go on above the boxes, along the last axis
  double limiting_step; ///< for the pass `assess`

  /// For the pass `blend`: its outputs, and the latest stage's share in `base`, which may be NULL.
  struct {
    void *base, *primitives;
    double share;
  } blend;

  /// For each cell, the rounds of flux correction in which it was flagged. NULL where no cell was.
  int32_t *flags;
  int64_t flag_stride[3];
  int round;

  /// For a listed pass: its cells within the first box. It visits all of that box if the list has run over, or has no
  /// `count`.
  oco_cell_list list;
} oco_pass;

/// How many of the first sums and of the first maxima a pass may note.
typedef struct {
  int sums, maxima;
} oco_yield;

OCO_INLINE bool oco_pass_is_void(const oco_pass *pass) {
  return pass->record->tick.halted ||
         (pass->unless_failed && (oco_needs_repair(pass->record) || oco_overran(pass->record)));
}

#ifndef __CUDACC__
typedef void oco_cpu_pass(const oco_pass *pass, oco_yield yield);

/// The CPU's passes in one variant.
typedef struct {
  oco_variant variant;
  oco_cpu_pass *(*find)(const char *name); ///< NULL if there is none of that name
} oco_cpu_passes;

/// All that were built, and then NULL. The build writes this list.
extern const oco_cpu_passes *const oco_cpu_passes_variants[];
#endif
