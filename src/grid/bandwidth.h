// The five kernels of the STREAM and BabelStream benchmarks, written as loops.
#pragma once
#include <ocotillo/loop.h>

enum { OCO_COPY_KERNEL, OCO_MUL_KERNEL, OCO_ADD_KERNEL, OCO_TRIAD_KERNEL, OCO_DOT_KERNEL, OCO_STREAM_KERNELS };

typedef struct {
  oco_range range;
  oco_view array[3]; ///< a, b and c
  double dot;        ///< the last kernel's result
} oco_stream_arrays;

/// Allocates three arrays of doubles or floats, with their start values. The caller destroys them even on failure.
oco_status oco_stream_arrays_create(int64_t count, oco_type type, oco_space space, oco_backend backend,
                                    oco_stream_arrays *out, oco_error *err);
void oco_stream_arrays_destroy(oco_stream_arrays *arrays);

/// Finished on return.
oco_status oco_stream_arrays_run(oco_stream_arrays *arrays, int kernel, oco_error *err);

/// Fails unless every element, and the dot product, is what `rounds` of all the kernels in turn should leave.
oco_status oco_stream_arrays_validate(const oco_stream_arrays *arrays, int64_t rounds, oco_error *err);
