#include "grid/bandwidth.h"
#include "grid/bandwidth_loops.h"
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <ocotillo/memory.h>

static const double start[3] = {0.1, 0.2, 0};

oco_status oco_stream_arrays_create(int64_t count, oco_type type, oco_space space, oco_backend backend,
                                    oco_stream_arrays *out, oco_error *err) {
  *out = (oco_stream_arrays){.range = {.box = oco_box_of(count, 1, 1), .backend = backend}};
  const size_t size = oco_type_size(type);
  oco_status status = OCO_OK;
  for (int n = 0; n < 3 && status == OCO_OK; n++) {
    const float single = (float)start[n];
    out->array[n] = oco_view_of(NULL, type, space, count, 1, 1);
    status = oco_allocate(space, count * size, &out->array[n].data, err);
    if (status == OCO_OK)
      status =
          oco_memory_fill(out->array[n].data, type == OCO_FLOAT ? (const void *)&single : &start[n], size, count, err);
  }
  return status;
}

void oco_stream_arrays_destroy(oco_stream_arrays *arrays) {
  for (int n = 0; n < 3; n++) oco_free(arrays->array[n].data);
}

oco_status oco_stream_arrays_run(oco_stream_arrays *arrays, int kernel, oco_error *err) {
  const oco_range all = arrays->range;
  const oco_view a = arrays->array[0], b = arrays->array[1], c = arrays->array[2];
  const bool single = a.type == OCO_FLOAT;
  oco_status status;
  switch (kernel) {
  case OCO_COPY_KERNEL: status = (single ? copy_float : copy_double)(all, a, c, err); break;
  case OCO_MUL_KERNEL: status = (single ? mul_float : mul_double)(all, b, c, err); break;
  case OCO_ADD_KERNEL: status = (single ? add_float : add_double)(all, a, b, c, err); break;
  case OCO_TRIAD_KERNEL: status = (single ? triad_float : triad_double)(all, a, b, c, err); break;
  default: return (single ? dot_float : dot_double)(all, a, b, &arrays->dot, err);
  }
  return status == OCO_OK ? oco_synchronize(err) : status;
}

/// A sum or product of floats that is formed in double precision and then narrowed is rounded as if formed directly.
static double rounded(oco_type type, double x) { return type == OCO_FLOAT ? (float)x : x; }

/// Compares on the host with no loop of the library's, which could skip the same elements as a faulty kernel.
static oco_status validate_array(oco_view array, char name, double expected, oco_error *err) {
  enum { PIECE = 1 << 20 };
  const int64_t count = array.box.hi[0], size = (int64_t)oco_type_size(array.type);
  void *piece;
  oco_status status = oco_allocate(OCO_HOST, PIECE * size, &piece, err);
  for (int64_t first = 0; first < count && status == OCO_OK; first += PIECE) {
    const int64_t length = count - first < PIECE ? count - first : PIECE;
    status = oco_copy(piece, (char *)array.data + first * size, length * size, err);
    for (int64_t n = 0; n < length && status == OCO_OK; n++) {
      const double found = array.type == OCO_FLOAT ? ((float *)piece)[n] : ((double *)piece)[n];
      if (found != expected)
        status = oco_fail(err, OCO_ERR_DEVICE, "validation failed: %c[%" PRId64 "] is %.17g, not %.17g", name,
                          first + n, found, expected);
    }
  }
  oco_free(piece);
  return status;
}

oco_status oco_stream_arrays_validate(const oco_stream_arrays *arrays, int64_t rounds, oco_error *err) {
  const oco_type type = arrays->array[0].type;
  const double factor = rounded(type, FACTOR), count = (double)arrays->range.box.hi[0];
  double a = rounded(type, start[0]), b = rounded(type, start[1]), c = start[2];
  for (int64_t n = 0; n < rounds; n++) {
    b = rounded(type, factor * a);
    c = rounded(type, a + b);
    a = rounded(type, b + rounded(type, factor * c));
  }
  const double expected[3] = {a, b, c}, dot = rounded(type, a * b) * count;

  oco_status status = OCO_OK;
  for (int n = 0; n < 3 && status == OCO_OK; n++) status = validate_array(arrays->array[n], "abc"[n], expected[n], err);
  if (status == OCO_OK && !(fabs(arrays->dot - dot) <= count * DBL_EPSILON * dot))
    return oco_fail(err, OCO_ERR_DEVICE, "validation failed: the dot product is %.17g, not %.17g", arrays->dot, dot);
  return status;
}
