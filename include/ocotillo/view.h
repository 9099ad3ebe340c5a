// Strided views of arrays. For host and device.
#pragma once
#include <ocotillo/box.h>
#if defined OCO_CHECKED && !defined __CUDACC_RTC__
#include <stdio.h>
#include <stdlib.h>
#endif

typedef enum { OCO_DOUBLE, OCO_FLOAT, OCO_INT32, OCO_INT64 } oco_type;
typedef enum { OCO_HOST, OCO_PINNED, OCO_DEVICE, OCO_MANAGED } oco_space;

/// Borrowed memory, seen as an array of rank 1 to 3.
typedef struct {
  void *data; ///< the element (0, 0, 0)
  oco_type type;
  oco_space space;
  int rank;          ///< later axes are 0 to 1. A rank of 0 marks a view that is not valid
  oco_box box;       ///< the valid indices. They start at 0, except that a field's ghosts lie below it
  int64_t stride[3]; ///< in elements
} oco_view;

OCO_INLINE size_t oco_type_size(oco_type type) { return type == OCO_FLOAT || type == OCO_INT32 ? 4 : 8; }

/// Wraps a dense array that the caller owns, x fastest. Trailing extents of 1 lower the rank. For any other layout,
/// set the strides afterwards: they may be negative.
OCO_INLINE oco_view oco_view_of(void *data, oco_type type, oco_space space, int64_t nx, int64_t ny, int64_t nz) {
  const oco_view view = {data, type, space, nz != 1 ? 3 : ny != 1 ? 2 : 1, oco_box_of(nx, ny, nz), {1, nx, nx * ny}};
  return view;
}

/// How many elements (i, j, k) lies after `data`.
OCO_INLINE int64_t oco_view_offset(oco_view view, int64_t i, int64_t j, int64_t k) {
  return i * view.stride[0] + j * view.stride[1] + k * view.stride[2];
}

/// The part of a view within `box`, with its indices counted from the box's lower corner. If the box reaches outside
/// the view, the result is not valid, and copies and loops refuse it.
OCO_INLINE oco_view oco_view_sub(oco_view view, oco_box box) {
  if (!oco_box_covers(view.box, box))
    view.rank = 0;
  else if (oco_box_count(box) > 0)
    view.data =
        (char *)view.data + oco_view_offset(view, box.lo[0], box.lo[1], box.lo[2]) * (int64_t)oco_type_size(view.type);
  view.box = oco_box_of(oco_box_extent(box, 0), oco_box_extent(box, 1), oco_box_extent(box, 2));
  return view;
}

/// The same elements with two axes exchanged. An array with x slowest is
/// `oco_view_swap(oco_view_of(data, type, space, nz, ny, nx), 0, 2)`.
OCO_INLINE oco_view oco_view_swap(oco_view view, int a, int b) {
  oco_view swapped = view;
  for (int side = 0; side < 2; side++) {
    const int to = side ? a : b, from = side ? b : a;
    swapped.box.lo[to] = view.box.lo[from];
    swapped.box.hi[to] = view.box.hi[from];
    swapped.stride[to] = view.stride[from];
    if (from < view.rank && to >= swapped.rank) swapped.rank = to + 1;
  }
  return swapped;
}

/// The element (i, j, k) of a view of `type`, to read or assign to. Define OCO_CHECKED before the first include to
/// have a bad index printed, with the valid ones; then the program aborts, or the kernel traps.
#ifndef OCO_CHECKED
#define OCO_ELEMENT(type, view, i, j, k) (((type *)(view).data)[oco_view_offset(view, i, j, k)])
#else
#define OCO_ELEMENT(type, view, i, j, k)                                                                               \
  (((type *)(view).data)[oco_view_checked_offset(view, i, j, k, __FILE__, __LINE__)])

#if defined __CUDA_ARCH__ || defined __CUDACC_RTC__
#define OCO_HALT_(...) (printf(__VA_ARGS__), __trap())
#else
#define OCO_HALT_(...) (fprintf(stderr, __VA_ARGS__), abort())
#endif

OCO_INLINE int64_t oco_view_checked_offset(oco_view view, int64_t i, int64_t j, int64_t k, const char *file, int line) {
  const long long index[3] = {i, j, k};
  for (int axis = 0; axis < 3; axis++) {
    const long long lo = view.box.lo[axis], hi = view.box.hi[axis];
    if (index[axis] < lo || index[axis] >= hi)
      OCO_HALT_("%s:%d: index %lld on axis %d is outside the extent [%lld, %lld)\n", file, line, index[axis], axis, lo,
                hi);
  }
  return oco_view_offset(view, i, j, k);
}
#endif
