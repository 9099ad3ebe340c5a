// What the body of a test sees. For host and device.
#pragma once
#include <ocotillo/loop_body.h>

/// A place at one level of a launch.
typedef struct {
  oco_index index, extent;
  int64_t rank, count; ///< the same, flattened with i fastest
} oco_level;

enum { OCO_TEST_TEXT_ = 256 };

/// The number of checks that failed, and the first of them. It serves the macros.
typedef struct {
  double failures, values[3];
  int line, value_count;
  oco_index block, thread;
  char file[OCO_TEST_TEXT_], text[OCO_TEST_TEXT_];
} oco_test_record;

/// Which thread runs the body. Without clusters, each block is a cluster of its own.
typedef struct {
  oco_level thread;           ///< in its block
  oco_level block;            ///< in the grid
  oco_level block_in_cluster; ///< the same block, in its cluster
  oco_level cluster;          ///< in the grid
  oco_level overall;          ///< the thread, in the grid
  bool on_gpu;
  oco_test_record *record;
} oco_test_thread;

/// Each fails the test unless its condition holds, and lets the body go on. They need `here` in scope.
#define OCO_CHECK(condition) oco_check_(&here, condition, 0, 0, 0, 0, #condition, __FILE__, __LINE__)
#define OCO_CHECK_NEAR(value, expected, tolerance)                                                                     \
  oco_check_near_(&here, value, expected, tolerance, #value " near " #expected, __FILE__, __LINE__)

// The rest serves the macros.

/// Keeps the end of a text that is too long, which tells more of a path.
OCO_INLINE void oco_test_keep_(char *to, const char *text) {
  int length = 0;
  while (text[length]) length++;
  const int first = length < OCO_TEST_TEXT_ ? 0 : length + 1 - OCO_TEST_TEXT_;
  for (int i = first; i < length; i++) to[i - first] = text[i];
}

OCO_INLINE void oco_check_(const oco_test_thread *here, bool holds, int value_count, double value, double expected,
                           double tolerance, const char *text, const char *file, int line) {
  oco_test_record *record = here->record;
  if (holds || oco_atomic_add(&record->failures, 1) > 0) return;
  record->values[0] = value;
  record->values[1] = expected;
  record->values[2] = tolerance;
  record->value_count = value_count;
  record->line = line;
  record->block = here->block.index;
  record->thread = here->thread.index;
  oco_test_keep_(record->file, file);
  oco_test_keep_(record->text, text);
}

OCO_INLINE void oco_check_near_(const oco_test_thread *here, double value, double expected, double tolerance,
                                const char *text, const char *file, int line) {
  const bool near = value == expected || (value - expected <= tolerance && expected - value <= tolerance);
  oco_check_(here, near, 3, value, expected, tolerance, text, file, line);
}

OCO_INLINE oco_level oco_level_of_(oco_index index, oco_index extent) {
  const oco_box all = oco_box_of(extent.i, extent.j, extent.k);
  const oco_level level = {index, extent, oco_box_flatten(all, index), oco_box_count(all)};
  return level;
}

/// The level that holds all the `inner` ones of each of `outer`.
OCO_INLINE oco_level oco_level_join_(oco_level outer, oco_level inner) {
  const oco_index size = inner.extent;
  const oco_index index = {outer.index.i * size.i + inner.index.i, outer.index.j * size.j + inner.index.j,
                           outer.index.k * size.k + inner.index.k};
  const oco_index extent = {outer.extent.i * size.i, outer.extent.j * size.j, outer.extent.k * size.k};
  return oco_level_of_(index, extent);
}

OCO_INLINE oco_test_thread oco_test_thread_of_(oco_level cluster, oco_level block_in_cluster, oco_level thread,
                                               bool on_gpu, oco_test_record *record) {
  const oco_level block = oco_level_join_(cluster, block_in_cluster);
  const oco_test_thread here = {thread, block, block_in_cluster, cluster, oco_level_join_(block, thread),
                                on_gpu, record};
  return here;
}
