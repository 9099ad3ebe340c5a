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
  double value;     ///< what every element starts as, ghosts too
  bool managed;     ///< on the GPU, use memory that the host can touch too; every call then has finished on return
} oco_field_options;

/// Creates a field in the memory of the grid's backend. Collective. Borrows `grid`, which must outlive it.
/// `options` may be NULL. All variables have the same strides, x fastest, and lie equally far apart in one allocation.
/// On failure `*out` is NULL.
OCO_API oco_status oco_field_create(const oco_grid *grid, const oco_field_options *options, oco_field **out,
                                    oco_error *err);

/// Accepts NULL. It first completes an exchange that has begun, and waits for the GPU.
OCO_API void oco_field_destroy(oco_field *field);

OCO_API const oco_grid *oco_field_grid(const oco_field *field);

/// With the defaults filled in: `faces` is never NULL, and has no flag for a collapsed axis. Lasts as long as the
/// field.
OCO_API const oco_field_options *oco_field_get_options(const oco_field *field);

/// One variable, ghosts included. Index 0 is this rank's first real cell. Lasts as long as the field.
/// If there is no such variable, the view is not valid.
OCO_API oco_view oco_field_view(const oco_field *field, int variable);

/// The real indices of one variable.
OCO_API oco_box oco_field_real(const oco_field *field, int variable);

/// The same, less the upper faces that are also another part's, or a periodic axis's first. A sum over this box counts
/// each value of the whole grid once.
OCO_API oco_box oco_field_owned(const oco_field *field, int variable);

/// Fills the ghosts that are images of real values, on other ranks or across a periodic face, edges and corners too.
/// Collective, but it waits only for neighbours, so a rank whose GPU fails is alone in returning that. On the GPU the
/// work may still be queued on the library's stream.
OCO_API oco_status oco_field_exchange(oco_field *field, oco_error *err);

/// The same in two halves, both collective. The ghosts get the values that the field has at `begin`, and those that
/// come in messages are untouched until `end`. Work queued on the GPU between the two runs while the messages travel.
OCO_API oco_status oco_field_exchange_begin(oco_field *field, oco_error *err);
OCO_API oco_status oco_field_exchange_end(oco_field *field, oco_error *err);

typedef enum {
  OCO_FILL_NONE,     ///< left to the caller
  OCO_FILL_COPY,     ///< the nearest real value
  OCO_FILL_EVEN,     ///< the mirror image
  OCO_FILL_ODD,      ///< the mirror image, negated
  OCO_FILL_VALUE,    ///< `value` at the face, to second order
  OCO_FILL_GRADIENT, ///< the derivative along the axis is `value` at the face, to second order
} oco_fill_kind;

/// How one variable is continued past a face of the whole grid. The last two kinds are for floating-point fields.
typedef struct {
  oco_fill_kind kind;
  double value;
} oco_fill;

/// Fills the ghosts past both ends of an axis of the whole grid. `lower` and `upper` hold one fill a variable, or are
/// NULL. It covers whole planes, so edges and corners come out right if it follows the exchange, axis after axis. It
/// never writes a real face, and does nothing on a periodic or collapsed axis. It sends no message. On the GPU the work
/// may still be queued on the library's stream.
OCO_API oco_status oco_field_fill_boundary(oco_field *field, int axis, const oco_fill *lower, const oco_fill *upper,
                                           oco_error *err);

/// The ghosts that such a fill covers at one end (`side` 0 is the lower, 1 the upper), for a fill of the caller's own.
/// Empty where this rank has none.
OCO_API oco_box oco_field_boundary(const oco_field *field, int variable, int axis, int side);
