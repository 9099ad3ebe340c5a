// Values on a grid's cells, faces, edges or corners, with ghosts.
#pragma once
#include <ocotillo/grid.h>
#include <ocotillo/memory.h>

typedef struct oco_field oco_field;

/// The axes along which a variable lives on faces; two make an edge. Index i is the lower face of cell i, and both
/// end faces are real. Along a collapsed axis every variable lives on cells.
enum { OCO_FACE_X = 1, OCO_FACE_Y = 2, OCO_FACE_Z = 4 };

/// Zero is each member's default.
typedef struct {
  int variables; ///< 1 by default
  int ghosts;
  oco_type type;
  const int *faces; ///< for each variable, its OCO_FACE_ flags; by default all are on cells
} oco_field_options;

/// Creates a zeroed field in the memory of the grid's backend. Collective. Borrows `grid`, which must outlive it.
/// All variables have the same strides, x fastest, and lie equally far apart in one allocation.
OCO_API oco_status oco_field_create(const oco_grid *grid, const oco_field_options *options, oco_field **out,
                                    oco_error *err);

/// Accepts NULL. Not collective.
OCO_API void oco_field_destroy(oco_field *field);

/// One variable, ghosts included. Index 0 is this rank's first real cell.
OCO_API oco_view oco_field_view(const oco_field *field, int variable);

/// The real indices of one variable.
OCO_API oco_box oco_field_real(const oco_field *field, int variable);

/// Fills the ghosts that are images of real values, on other ranks or across a periodic face, edges and corners too.
/// Collective. On the GPU the work may still be queued on the library's stream.
OCO_API oco_status oco_field_exchange(oco_field *field, oco_error *err);

/// The same in two halves. Between them the field may be read, but for the ghosts that other ranks supply.
OCO_API oco_status oco_field_exchange_begin(oco_field *field, oco_error *err);
OCO_API oco_status oco_field_exchange_end(oco_field *field, oco_error *err);
