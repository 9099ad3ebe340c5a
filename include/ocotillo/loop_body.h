// What the body of a loop sees. For host and device.
#pragma once
#include <ocotillo/view.h>

/// An iteration's place in the whole grid. With no grid, cells have size 1 and the lower corner is 0.
typedef struct {
  int64_t i, j, k;   ///< global indices
  double x, y, z;    ///< the cell's centre
  double dx, dy, dz; ///< its size
} oco_site;

/// The element of a view at one to three indices; those left out are 0. Define OCO_CHECKED before the first include to
/// have the loop fail on a bad index, which then touches no memory, with a message that gives it and the valid ones.
#define OCO_AT(view, ...) OCO_AT_(view, __VA_ARGS__, 0, 0, 0)

/// Adds to an element that other iterations may be adding to, and returns its value before. The amount and the result
/// pass through a double.
#define oco_atomic_add(element, amount) oco_add_atomically(OCO_TYPE_OF_(__typeof__(*(element))), element, amount)

// The rest serves the macros. Programs need only the names oco_in_TYPE and oco_out_TYPE.

// NOLINTBEGIN(bugprone-macro-parentheses): a type takes none
#define OCO_TYPE_OF_(type)                                                                                             \
  ((type)0.5 > 0 ? (sizeof(type) == 4 ? OCO_FLOAT : OCO_DOUBLE) : (sizeof(type) == 4 ? OCO_INT32 : OCO_INT64))

#if defined __CUDA_ARCH__ || defined __CUDACC_RTC__
#define OCO_ADD_AS_(type, word) return (double)(type)atomicAdd((word *)element, (word)(type)amount);
#else
#define OCO_ADD_AS_(type, word)                                                                                        \
  {                                                                                                                    \
    type before, after;                                                                                                \
    __atomic_load((type *)element, &before, __ATOMIC_RELAXED);                                                         \
    do after = before + (type)amount;                                                                                  \
    while (!__atomic_compare_exchange((type *)element, &before, &after, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));    \
    return (double)before;                                                                                             \
  }
#endif
// NOLINTEND(bugprone-macro-parentheses)

OCO_INLINE double oco_add_atomically(oco_type type, void *element, double amount) {
  switch (type) {
  case OCO_FLOAT: OCO_ADD_AS_(float, float)
  case OCO_INT32: OCO_ADD_AS_(int32_t, int)
  case OCO_INT64: OCO_ADD_AS_(int64_t, unsigned long long)
  default: OCO_ADD_AS_(double, double)
  }
}

typedef enum {
  OCO_ROLE_READ,
  OCO_ROLE_TABLE,
  OCO_ROLE_WRITE,
  OCO_ROLE_SCATTER,
  OCO_ROLE_VALUE,
  OCO_ROLE_SUM,
  OCO_ROLE_MIN,
  OCO_ROLE_MAX,
  OCO_ROLE_EXACT_SUM,
  OCO_ROLE_TEXT
} oco_role;

/// A view's valid indices, and the first bad one that was tried.
typedef struct {
  oco_box valid;
  double misses;
  oco_index first;
  int64_t spare; ///< stands in for the element
} oco_guard;

typedef struct {
  int64_t stride[3];
  oco_guard *guard; ///< of a checked loop
} oco_layout;

// NOLINTBEGIN(bugprone-macro-parentheses): a type takes none
#define OCO_DECLARE_VIEWS_(type)                                                                                       \
  typedef struct {                                                                                                     \
    const type *data;                                                                                                  \
    oco_layout layout;                                                                                                 \
  } oco_in_##type;                                                                                                     \
  typedef struct {                                                                                                     \
    type *data;                                                                                                        \
    oco_layout layout;                                                                                                 \
  } oco_out_##type
// NOLINTEND(bugprone-macro-parentheses)
OCO_DECLARE_VIEWS_(double);
OCO_DECLARE_VIEWS_(float);
OCO_DECLARE_VIEWS_(int32_t);
OCO_DECLARE_VIEWS_(int64_t);

/// Lets the compiler know a stride of 1 along x, if `unit` is a constant.
OCO_INLINE oco_layout oco_layout_known(oco_layout layout, bool unit) {
  if (unit) layout.stride[0] = 1;
  return layout;
}

OCO_INLINE int64_t oco_layout_offset(oco_layout layout, int64_t i, int64_t j, int64_t k) {
  return i * layout.stride[0] + j * layout.stride[1] + k * layout.stride[2];
}

OCO_INLINE void *oco_guarded(const void *data, size_t size, oco_layout layout, int64_t i, int64_t j, int64_t k) {
  const oco_index index = {i, j, k};
  if (oco_box_contains(layout.guard->valid, index))
    return (char *)data + oco_layout_offset(layout, i, j, k) * (int64_t)size;
  if (oco_add_atomically(OCO_DOUBLE, &layout.guard->misses, 1) == 0) layout.guard->first = index;
  return &layout.guard->spare;
}

#ifdef OCO_CHECKED
#define OCO_IS_CHECKED_ true
#define OCO_AT_(view, i, j, k, ...)                                                                                    \
  (*(__typeof__((view).data))oco_guarded((view).data, sizeof *(view).data, (view).layout, i, j, k))
#else
#define OCO_IS_CHECKED_ false
#define OCO_AT_(view, i, j, k, ...) ((view).data[oco_layout_offset((view).layout, i, j, k)])
#endif

/// Where index 0 lies in the whole grid.
typedef struct {
  int64_t first[3];
  double lower[3], spacing[3];
} oco_frame;

OCO_INLINE double oco_frame_centre(oco_frame frame, int axis, int64_t index) {
  return frame.lower[axis] + ((double)(frame.first[axis] + index) + 0.5) * frame.spacing[axis];
}

OCO_INLINE oco_site oco_frame_site(oco_frame frame, int64_t i, int64_t j, int64_t k) {
  const oco_site site = {frame.first[0] + i,
                         frame.first[1] + j,
                         frame.first[2] + k,
                         oco_frame_centre(frame, 0, i),
                         oco_frame_centre(frame, 1, j),
                         oco_frame_centre(frame, 2, k),
                         frame.spacing[0],
                         frame.spacing[1],
                         frame.spacing[2]};
  return site;
}
