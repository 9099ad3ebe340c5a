// The copy that comes before and after each transform of lines: it transposes, converts and pads. For host and device.
//
// Only complex lines are transformed, since cuFFT may mix the real lines of a batch, and the bits would then depend on
// the ranks. So each even row of real values travels with the next, as the real and imaginary parts of one line, and
// their modes are parted afterwards (Cooley, Lewis and Welch 1970). A copy therefore takes two rows at a time.
#pragma once
#include "utils/complex.h"
#include <ocotillo/box.h>

typedef enum {
  OCO_AS_ZEROS, ///< in no memory
  OCO_AS_FLOATS,
  OCO_AS_DOUBLES,
  OCO_AS_COMPLEX,
  OCO_AS_PAIRED_ROWS,  ///< rows 2n and 2n + 1 are the real and imaginary parts of line n
  OCO_AS_PAIRED_MODES, ///< the transforms of such lines, seen as each row's own modes
  OCO_STORAGES
} oco_fft_storage;

// clang-format off
/// The storages that a copy can go from and to. Each pair is compiled apart, so that it has no choices left to make.
#define OCO_FFT_MOVES(X)                                                                                               \
  X(FLOATS, PAIRED_ROWS)   X(PAIRED_ROWS, FLOATS)                                                                      \
  X(DOUBLES, PAIRED_ROWS)  X(PAIRED_ROWS, DOUBLES)                                                                     \
  X(FLOATS, DOUBLES)       X(DOUBLES, FLOATS)                                                                          \
  X(PAIRED_MODES, COMPLEX) X(COMPLEX, PAIRED_MODES)                                                                    \
  X(DOUBLES, DOUBLES)      X(COMPLEX, COMPLEX)                                                                         \
  X(ZEROS, PAIRED_ROWS)    X(ZEROS, COMPLEX)
// clang-format on

/// Memory that is reached by the indices of the whole transform.
typedef struct {
  void *data;
  oco_fft_storage storage;
  int first[3];      ///< the indices at `data`
  int64_t stride[3]; ///< in elements. Where rows are paired, the second is from one line to the next
  int period[3];     ///< of paired rows, which can be read at any image of an index
} oco_fft_array;

typedef struct {
  oco_fft_array to, from;
  oco_box box;
  double factor; ///< for floats and doubles that are read
} oco_fft_move;

typedef struct {
  oco_complex even, odd;
} oco_two_rows;

/// How many elements an index lies after the first along its axis.
OCO_INLINE int64_t oco_along(const oco_fft_array *a, int axis, int index) {
  return (index - a->first[axis]) * a->stride[axis];
}

OCO_INLINE int oco_wrapped(const oco_fft_array *a, int axis, int index) {
  const int period = a->period[axis];
  return (unsigned)index < (unsigned)period ? index : (index % period + period) % period;
}

/// The line that row `j` is part of.
OCO_INLINE oco_complex *oco_line_of(const oco_fft_array *a, int j, int k) {
  return (oco_complex *)a->data + ((j - a->first[1]) >> 1) * a->stride[1] + oco_along(a, 2, k);
}

/// A real row's modes are conjugate to their mirrors at -k, and those of i times a real row are minus that.
OCO_INLINE oco_two_rows oco_part_modes(const oco_complex *line, int length, int i) {
  const oco_complex mode = line[i], mirror = line[i == 0 ? 0 : length - i];
  const oco_two_rows rows = {{(mode.re + mirror.re) / 2, (mode.im - mirror.im) / 2},
                             {(mode.im + mirror.im) / 2, (mirror.re - mode.re) / 2}};
  return rows;
}

/// The inverse. A mode that is its own mirror is real, so its imaginary part is dropped.
OCO_INLINE void oco_join_modes(oco_complex *line, int length, int i, oco_complex even, oco_complex odd) {
  if (i == 0 || 2 * i == length) {
    line[i] = oco_complex_of(even.re, odd.re);
  } else {
    line[i] = oco_complex_of(even.re - odd.im, odd.re + even.im);
    line[length - i] = oco_complex_of(even.re + odd.im, odd.re - even.im);
  }
}

OCO_INLINE oco_complex oco_load_element(const void *data, oco_fft_storage storage, int64_t n) {
  if (storage == OCO_AS_COMPLEX) return ((const oco_complex *)data)[n];
  return oco_complex_of(storage == OCO_AS_FLOATS ? ((const float *)data)[n] : ((const double *)data)[n], 0);
}

OCO_INLINE void oco_store_element(void *data, oco_fft_storage storage, int64_t n, oco_complex value) {
  if (storage == OCO_AS_COMPLEX) ((oco_complex *)data)[n] = value;
  if (storage == OCO_AS_DOUBLES) ((double *)data)[n] = value.re;
  if (storage == OCO_AS_FLOATS) ((float *)data)[n] = (float)value.re;
}

/// An even row and the next, at one index along x and z. A box may end between them.
typedef struct {
  int i, j, k;
  bool has_even, has_odd;
} oco_row_pair;

#define OCO_ALWAYS_INLINE OCO_INLINE __attribute__((always_inline))

/// A row outside the box counts as zeros.
OCO_ALWAYS_INLINE oco_two_rows oco_load_rows(const oco_fft_array *a, oco_fft_storage storage, oco_row_pair at) {
  oco_two_rows rows = {{0, 0}, {0, 0}};
  if (storage == OCO_AS_PAIRED_MODES) {
    rows = oco_part_modes(oco_line_of(a, at.j, at.k), a->period[0], at.i);
  } else if (storage == OCO_AS_PAIRED_ROWS) { // the images of the two rows need not share a line
    const int i = oco_wrapped(a, 0, at.i), k = oco_wrapped(a, 2, at.k), j = oco_wrapped(a, 1, at.j);
    const int next = j + 1 == a->period[1] ? 0 : j + 1;
    const double *even = (const double *)(oco_line_of(a, j, k) + i) + (j & 1);
    const double *odd = (const double *)(oco_line_of(a, next, k) + i) + (next & 1);
    if (at.has_even) rows.even.re = *even;
    if (at.has_odd) rows.odd.re = *odd;
  } else if (storage != OCO_AS_ZEROS) {
    const int64_t n = oco_along(a, 0, at.i) + oco_along(a, 1, at.j) + oco_along(a, 2, at.k);
    if (at.has_even) rows.even = oco_load_element(a->data, storage, n);
    if (at.has_odd) rows.odd = oco_load_element(a->data, storage, n + a->stride[1]);
  }
  return rows;
}

OCO_ALWAYS_INLINE void oco_store_rows(const oco_fft_array *a, oco_fft_storage storage, oco_row_pair at,
                                      oco_two_rows rows) {
  if (storage == OCO_AS_PAIRED_MODES) {
    oco_join_modes(oco_line_of(a, at.j, at.k), a->period[0], at.i, rows.even, rows.odd);
  } else if (storage == OCO_AS_PAIRED_ROWS) {
    oco_complex *both = oco_line_of(a, at.j, at.k) + at.i;
    if (!at.has_odd)
      both->re = rows.even.re;
    else if (!at.has_even)
      both->im = rows.odd.re;
    else
      *both = oco_complex_of(rows.even.re, rows.odd.re);
  } else {
    const int64_t n = oco_along(a, 0, at.i) + oco_along(a, 1, at.j) + oco_along(a, 2, at.k);
    if (at.has_even) oco_store_element(a->data, storage, n, rows.even);
    if (at.has_odd) oco_store_element(a->data, storage, n + a->stride[1], rows.odd);
  }
}

/// Copies at (i, j, k), where `j` is even, and in the next row. `from` and `to` are the storages, as constants.
OCO_ALWAYS_INLINE void oco_move_two_rows(const oco_fft_move *move, oco_fft_storage from, oco_fft_storage to, int i,
                                         int j, int k) {
  const oco_row_pair at = {i, j, k, j >= (int)move->box.lo[1], j + 1 < (int)move->box.hi[1]};
  oco_two_rows rows = oco_load_rows(&move->from, from, at);
  if (from == OCO_AS_FLOATS || from == OCO_AS_DOUBLES) {
    rows.even.re *= move->factor;
    rows.odd.re *= move->factor;
  }
  oco_store_rows(&move->to, to, at, rows);
}
