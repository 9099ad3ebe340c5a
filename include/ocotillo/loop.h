// Loops and reductions whose body is written once, in plain C, and runs on the CPU or the GPU.
//
//   OCO_LOOP(smooth, (OCO_STENCIL(double, u, 1), OCO_OUT(double, v), OCO_VALUE(double, weight), OCO_MAX(peak)), {
//     OCO_AT(v, i, j, k) = weight * (OCO_AT(u, i - 1, j, k) + OCO_AT(u, i + 1, j, k));
//     *peak = OCO_AT(v, i, j, k);
//   });
//   ...
//   status = smooth(oco_cells(grid), oco_field_view(u, 0), oco_field_view(v, 0), 0.5, &peak, &err);
//
// Iterations run in any order, many at once. Views may overlap in any way, provided that no iteration writes an element
// that another one reads or writes: so an update in place is allowed, and so is one colour of a red-black sweep.
#pragma once
#include <ocotillo/grid.h>
#include <ocotillo/loop_body.h>
#include <ocotillo/loop_expansion.h>

/// Where a loop runs. Zero is each member's default.
typedef struct oco_range {
  oco_box box;          ///< the indices, counted as the views count them
  const oco_grid *grid; ///< gives the global indices and coordinates, and makes reductions cover its ranks
  oco_backend backend;  ///< by default the grid's; with no grid, the GPU if a view is in device or managed memory
  const MPI_Comm *comm; ///< the ranks that reductions cover, if not the grid's
  bool local;           ///< reductions cover this rank alone
} oco_range;

/// A box of indices on a grid, such as oco_field_real or, for a sum over faces, oco_field_owned. `grid` may be NULL.
static inline oco_range oco_within(const oco_grid *grid, oco_box box) {
  const oco_range range = {box, grid, OCO_BACKEND_AUTO, NULL, false};
  return range;
}

/// This rank's real cells.
static inline oco_range oco_cells(const oco_grid *grid) {
  const oco_box part = oco_grid_geometry(grid)->part;
  return oco_within(grid, oco_box_of(oco_box_extent(part, 0), oco_box_extent(part, 1), oco_box_extent(part, 2)));
}

/// The indices i from 0 up to `count`, on this rank.
static inline oco_range oco_flat(int64_t count) { return oco_within(NULL, oco_box_of(count, 1, 1)); }

/// At file scope, defines `static oco_status name(oco_range range, <one for each argument>, oco_error *err)`.
///
/// The body sees its arguments by name, the indices `i`, `j` and `k`, and the oco_site `at`. It may use macros,
/// <math.h> and what OCO_SHARED declares, and `return` ends one iteration. For the GPU it is compiled at its first
/// call.
///
/// A view that is too small, of another type, or in memory that the backend cannot reach is refused. A loop whose
/// reductions cover several ranks is collective. A GPU loop with no reduction and all views in device memory is queued
/// on the library's stream; any other has finished on return. Call a loop from one thread at a time.
#define OCO_LOOP(name, arguments, ...) OCO_DEFINE_LOOP_(name, arguments, __VA_ARGS__)

// Views. The caller passes an oco_view, and the body reaches its elements with OCO_AT. `type` is double, float,
// int32_t or int64_t, under any name. `reach` is how far the body looks along each axis of the view; on
// an axis beyond its rank a neighbour is the element itself, so a 3D stencil also serves 1D and 2D.

/// Read at (i, j, k).
#define OCO_IN(type, name) OCO_STENCIL(type, name, 0)
/// Read within `reach` of (i, j, k).
#define OCO_STENCIL(type, name, reach) (view_, name, OCO_ROLE_READ, in, type, reach)
/// Read anywhere: a table, a grid of another size, or one that is staggered against the range.
#define OCO_TABLE(type, name) (view_, name, OCO_ROLE_TABLE, in, type, 0)
/// Written, and perhaps read, at (i, j, k).
#define OCO_OUT(type, name) OCO_IN_PLACE(type, name, 0)
/// Written and read within `reach` of (i, j, k).
#define OCO_IN_PLACE(type, name, reach) (view_, name, OCO_ROLE_WRITE, out, type, reach)
/// Written anywhere. Where iterations meet, as in a histogram, they must use oco_atomic_add.
#define OCO_SCATTER(type, name) (view_, name, OCO_ROLE_SCATTER, out, type, 0)

/// A number, or a struct declared in OCO_SHARED, passed by value.
#define OCO_VALUE(type, name) (value_, name, type)

// Reductions. The caller passes a `double *` for the result. The body gets a `double *` to this iteration's term,
// which starts as the result of an empty loop: 0, or an infinity. One NaN among the terms makes the result NaN.

#define OCO_SUM(name) (result_, name, OCO_ROLE_SUM)
#define OCO_MIN(name) (result_, name, OCO_ROLE_MIN)
#define OCO_MAX(name) (result_, name, OCO_ROLE_MAX)
/// The true sum of the terms, rounded once. Its bits do not depend on threads, ranks or backend.
#define OCO_EXACT_SUM(name) (result_, name, OCO_ROLE_EXACT_SUM)

/// At file scope, declares types and `static inline` functions for the host and for bodies. A function takes a view
/// as an oco_in_double, an oco_out_float, and so on.
#define OCO_SHARED(name, ...) OCO_DEFINE_SHARED_(name, __VA_ARGS__)

/// Lets a loop use what OCO_SHARED declared. The caller passes nothing for it.
#define OCO_USES(name) (text_, name)
