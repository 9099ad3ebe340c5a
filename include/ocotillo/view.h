// Strided views of arrays. For host and device.
#pragma once
#include <ocotillo/box.h>

typedef enum { OCO_DOUBLE, OCO_FLOAT, OCO_INT32, OCO_INT64 } oco_type;
typedef enum { OCO_HOST, OCO_PINNED, OCO_DEVICE, OCO_MANAGED } oco_space;

/// Borrowed memory, seen as an array of rank 1 to 3.
typedef struct {
  void *data; ///< the element (0, 0, 0)
  oco_type type;
  oco_space space;
  int rank;
  oco_box box;       ///< the valid indices. They start at 0, except that a field's ghosts lie below it
  int64_t stride[3]; ///< in elements
} oco_view;

OCO_INLINE size_t oco_type_size(oco_type type) { return type == OCO_FLOAT || type == OCO_INT32 ? 4 : 8; }
