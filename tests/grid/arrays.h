// Arrays in any memory space, for the tests of views and loops.
#pragma once
#include "support/support.h"
#include <ocotillo/loop.h>
#include <ocotillo/memory.h>
#include <string.h>

/// Zeroed. The caller frees `data`.
static inline oco_view new_array(oco_type type, oco_space space, int64_t nx, int64_t ny, int64_t nz) {
  oco_error err;
  oco_view view = oco_view_of(NULL, type, space, nx, ny, nz);
  REQUIRE_OK(oco_allocate(space, nx * ny * nz * oco_type_size(type), &view.data, &err));
  return view;
}

/// A copy of a dense array in another space. Frees the original.
static inline oco_view moved(oco_view array, oco_space space) {
  oco_error err;
  const oco_view copy = new_array(array.type, space, array.box.hi[0], array.box.hi[1], array.box.hi[2]);
  REQUIRE_OK(oco_copy(copy.data, array.data, oco_box_count(array.box) * oco_type_size(array.type), &err));
  oco_free(array.data);
  return copy;
}

#define EACH_INDEX(box, i, j, k)                                                                                       \
  for (int64_t k = (box).lo[2]; (k) < (box).hi[2]; (k)++)                                                              \
    for (int64_t j = (box).lo[1]; (j) < (box).hi[1]; (j)++)                                                            \
      for (int64_t i = (box).lo[0]; (i) < (box).hi[0]; (i)++)

/// A whole number that tells the index it was made from.
static inline double label(int64_t i, int64_t j, int64_t k) { return (double)(1 + i + 100 * j + 10000 * k); }

static inline oco_view new_labelled_array(oco_space space, int64_t nx, int64_t ny, int64_t nz) {
  const oco_view array = new_array(OCO_DOUBLE, OCO_HOST, nx, ny, nz);
  EACH_INDEX(array.box, i, j, k) OCO_ELEMENT(double, array, i, j, k) = label(i, j, k);
  return moved(array, space);
}

/// The call must fail on its input, and leave `words` in `err`.
#define EXPECT_REFUSAL(call, words)                                                                                    \
  do {                                                                                                                 \
    cr_assert_eq(call, OCO_ERR_INPUT, "not refused: %s", words);                                                       \
    cr_expect(strstr(err.message, words), "'%s' lacks '%s'", err.message, words);                                      \
  } while (0)

/// Declares a check that takes the space of its arrays, and runs it as a test on the host. One more test in the file
/// runs all its checks on the GPU, which is slow to start.
#define SPACE_TEST(suite, name)                                                                                        \
  static void name(oco_space space);                                                                                   \
  Test(suite, name) { name(OCO_HOST); }                                                                                \
  static void name(oco_space space)
