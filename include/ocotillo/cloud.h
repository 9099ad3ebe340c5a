// The cloud of a particle: which cells it overlaps, what it reads from them, and what it deposits. For host and device.
//
// One set of weights serves both ways, so a particle feels no force from itself, and momentum is conserved.
#pragma once
#include <math.h>
#include <ocotillo/loop_body.h>

// These serve the functions below, whose small arrays stay in registers only if all is inlined and unrolled.
#define OCO_INLINED_ OCO_INLINE __attribute__((always_inline))
#if defined __CUDA_ARCH__ || defined __CUDACC_RTC__
#define OCO_UNROLLED_ _Pragma("unroll")
#elif defined __CUDACC__
#define OCO_UNROLLED_
#else
#define OCO_UNROLLED_ _Pragma("GCC unroll 3")
#endif
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name
#define OCO_UP_TO_3_(n, end) OCO_UNROLLED_ for (int n = 0; n < 3; n++) if (n < (end))

/// A position or a gradient. Along a collapsed axis it is 0.
typedef struct {
  double v[3];
} oco_triple;

/// What it takes to find the cell of a position. Indices are doubles, which saves conversions.
typedef struct {
  int dimensions;
  double lower[3], length[3];
  double last[3];       ///< the greatest position in the box: its upper face, or just below one that is periodic
  double per_length[3]; ///< cells in a unit of length
  double cells[3];
  double first[3], end[3]; ///< this rank's cells, in global indices
} oco_locator;

/// A position along an axis, in cells from the lower face of the whole grid. So all ranks get the same bits.
OCO_INLINED_ double oco_in_cells(oco_locator grid, int axis, double x) {
  return (x - grid.lower[axis]) * grid.per_length[axis];
}

/// The global index of the cell that has a position, or -1 outside the box. A face belongs to the cell above it, if
/// there is one.
OCO_INLINED_ double oco_cell_along(oco_locator grid, int axis, double x) {
  const double cell = floor(oco_in_cells(grid, axis, x));
  if (!(x >= grid.lower[axis] && x <= grid.last[axis])) return -1;
  return cell < grid.cells[axis] ? cell : grid.cells[axis] - 1;
}

OCO_INLINED_ bool oco_holds_along(oco_locator grid, int axis, double x) {
  const double cell = oco_cell_along(grid, axis, x);
  return cell >= grid.first[axis] && cell < grid.end[axis];
}

/// Whether a position is in one of this rank's cells.
OCO_INLINED_ bool oco_holds(oco_locator grid, oco_triple x) {
  bool holds = true;
  OCO_UP_TO_3_(axis, grid.dimensions) holds &= oco_holds_along(grid, axis, x.v[axis]);
  return holds;
}

/// That cell, counted as a field's view counts. Along an axis where this rank does not hold the position, it is 0.
OCO_INLINED_ oco_index oco_cell_at(oco_locator grid, oco_triple x) {
  int64_t local[3] = {0, 0, 0};
  OCO_UP_TO_3_(axis, grid.dimensions) {
    if (oco_holds_along(grid, axis, x.v[axis]))
      local[axis] = (int64_t)(oco_cell_along(grid, axis, x.v[axis]) - grid.first[axis]);
  }
  const oco_index cell = {local[0], local[1], local[2]};
  return cell;
}

/// The shape of a cloud. Its value is its width in cells. Either reaches one ghost.
typedef enum {
  OCO_CIC = 2, ///< cloud in cell
  OCO_TSC = 3, ///< triangular-shaped cloud
} oco_window;

/// Its weight in the cell (first[0] + a, first[1] + b, first[2] + c) is weight[0][a] * weight[1][b] * weight[2][c].
typedef struct {
  int width;
  bool held; ///< this rank holds its centre. If not, it reads NaN, and its deposit is refused
  int64_t first[3];
  int step[3]; ///< from one cell to the next: 1, or 0 along a collapsed axis
  double weight[3][3], per_length[3];
} oco_cloud;

/// The cloud about a position (Hockney & Eastwood 1988, chapter 5). It is fastest if `window` is a constant.
OCO_INLINED_ oco_cloud oco_cloud_at(oco_locator grid, oco_triple x, oco_window window) {
  const oco_index cell = oco_cell_at(grid, x);
  oco_cloud cloud = {(int)window, oco_holds(grid, x), {cell.i, cell.j, cell.k}, {1, 0, 0}, {{1}, {1}, {1}}, {0, 0, 0}};
  OCO_UP_TO_3_(axis, grid.dimensions) {
    const double within = oco_in_cells(grid, axis, x.v[axis]) - oco_cell_along(grid, axis, x.v[axis]);
    const double d = (within < 1 ? within : 1) - 0.5; // from the cell's centre
    if (window == OCO_TSC) {
      cloud.weight[axis][0] = (0.5 - d) * (0.5 - d) / 2;
      cloud.weight[axis][1] = 0.75 - d * d;
      cloud.weight[axis][2] = (0.5 + d) * (0.5 + d) / 2;
    } else {
      cloud.weight[axis][0] = d < 0 ? -d : 1 - d;
      cloud.weight[axis][1] = 1 - cloud.weight[axis][0];
    }
    cloud.first[axis] -= window == OCO_TSC || d < 0;
    cloud.step[axis] = 1;
    cloud.per_length[axis] = grid.per_length[axis];
  }
  if (!cloud.held) cloud.weight[0][0] = NAN;
  return cloud;
}

// Interpolation. `view` is a loop's OCO_TABLE of a field on cells, of doubles or floats, whose ghosts are filled.

/// The mean of a field over a cloud. The field needs one ghost.
#define oco_value_at(cloud, view) oco_value_at_(cloud, OCO_SAMPLED_(view))

/// The mean of its centred differences, as an oco_triple. The field needs two ghosts.
#define oco_gradient(cloud, view) oco_gradient_(cloud, OCO_SAMPLED_(view), 2)

/// The same with differences of fourth order. The field needs three ghosts.
#define oco_gradient_4(cloud, view) oco_gradient_(cloud, OCO_SAMPLED_(view), 4)

#define OCO_SAMPLED_(view) oco_sampled_of_((view).data, OCO_TYPE_OF_(__typeof__(+*(view).data)), (view).layout)

typedef struct {
  const void *data;
  oco_type type;
  oco_layout layout;
} oco_sampled_;

OCO_INLINED_ oco_sampled_ oco_sampled_of_(const void *data, oco_type type, oco_layout layout) {
  const oco_sampled_ field = {data, type, layout};
  return field;
}

OCO_INLINED_ double oco_sample_(oco_cloud cloud, oco_sampled_ field, int a, int b, int c) {
  const int64_t i = cloud.first[0] + a, j = cloud.first[1] + b * cloud.step[1], k = cloud.first[2] + c * cloud.step[2];
  const oco_in_double doubles = {(const double *)field.data, field.layout};
  const oco_in_float floats = {(const float *)field.data, field.layout};
  if (field.type == OCO_DOUBLE) return OCO_AT(doubles, i, j, k);
  return field.type == OCO_FLOAT ? OCO_AT(floats, i, j, k) : NAN;
}

#define OCO_EACH_CELL_(cloud)                                                                                          \
  OCO_UP_TO_3_(c, (cloud).width)                                                                                       \
    OCO_UP_TO_3_(b, (cloud).width)                                                                                     \
      OCO_UP_TO_3_(a, (cloud).width)

OCO_INLINED_ double oco_weight_(oco_cloud cloud, int a, int b, int c) {
  return cloud.weight[0][a] * (cloud.weight[1][b] * cloud.weight[2][c]);
}

OCO_INLINED_ double oco_value_at_(oco_cloud cloud, oco_sampled_ field) {
  double mean = 0;
  OCO_EACH_CELL_(cloud) mean += oco_weight_(cloud, a, b, c) * oco_sample_(cloud, field, a, b, c);
  return mean;
}

/// Twice the derivative in a cloud's cell (a, b, c), for cells of unit size.
OCO_INLINED_ double oco_difference_(oco_cloud cloud, oco_sampled_ field, int order, int axis, int a, int b, int c) {
  const int i = axis == 0, j = axis == 1, k = axis == 2;
  const double narrow = oco_sample_(cloud, field, a + i, b + j, c + k) - oco_sample_(cloud, field, a - i, b - j, c - k);
  if (order == 2) return narrow;
  const double wide = oco_sample_(cloud, field, a + 2 * i, b + 2 * j, c + 2 * k) -
                      oco_sample_(cloud, field, a - 2 * i, b - 2 * j, c - 2 * k);
  return (8 * narrow - wide) * (1.0 / 6);
}

OCO_INLINED_ oco_triple oco_gradient_(oco_cloud cloud, oco_sampled_ field, int order) {
  oco_triple slope = {{0, 0, 0}};
  OCO_EACH_CELL_(cloud) {
    const double weight = oco_weight_(cloud, a, b, c);
    OCO_UP_TO_3_(axis, 3) slope.v[axis] += weight * oco_difference_(cloud, field, order, axis, a, b, c);
  }
  OCO_UP_TO_3_(axis, 3) slope.v[axis] *= cloud.per_length[axis] / 2;
  return slope;
}

// Deposits. Each amount is rounded to a whole number of quanta, and those add up to the same bits in any order.

typedef struct {
  double quantum, per_quantum;
  double total; ///< no amount may be greater
} oco_deposit_scale;

/// Why an amount was refused. Each is a flag.
typedef enum { OCO_DEPOSIT_ASTRAY, OCO_DEPOSIT_TOO_LARGE, OCO_DEPOSIT_FAULTS } oco_deposit_fault;

/// An oco_deposit as a loop or a kernel sees it. Only the functions below need its members.
typedef struct {
  uint64_t *sums; ///< of the first component, at the cell (0, 0, 0)
  int64_t stride[3], word_stride;
  int words; ///< in a sum, in two's complement: 1, or 2 with the lower first
  oco_box cells;
  const oco_deposit_scale *scales;
  int64_t *faults;
} oco_deposit_target;

/// Returns the word as it was.
OCO_INLINED_ uint64_t oco_add_word_(uint64_t *word, uint64_t amount) { // NOLINT(readability-non-const-parameter)
#if defined __CUDA_ARCH__ || defined __CUDACC_RTC__
  return atomicAdd((unsigned long long *)word, (unsigned long long)amount);
#else
  return __atomic_fetch_add(word, amount, __ATOMIC_RELAXED);
#endif
}

/// Sets a flag that other iterations may be setting.
OCO_INLINED_ void oco_raise_(int64_t *flag) { // NOLINT(readability-non-const-parameter)
#if defined __CUDA_ARCH__ || defined __CUDACC_RTC__
  *flag = 1;
#else
  if (!__atomic_load_n(flag, __ATOMIC_RELAXED)) __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
#endif
}

typedef struct {
  uint64_t lower, upper;
} oco_wide_;

OCO_INLINED_ oco_wide_ oco_negated_(oco_wide_ n) {
  const oco_wide_ negated = {-n.lower, ~n.upper + (n.lower == 0)};
  return negated;
}

/// Whichever addition wraps the lower word carries into the upper, so the order still does not matter.
OCO_INLINED_ void oco_add_wide_(uint64_t *sum, int64_t word_stride, oco_wide_ n) {
  if (n.lower) n.upper += oco_add_word_(sum, n.lower) > ~n.lower;
  if (n.upper) oco_add_word_(sum + word_stride, n.upper);
}

OCO_INLINED_ uint64_t *oco_sum_at_(oco_deposit_target to, int component, int64_t i, int64_t j, int64_t k) {
  return to.sums + component * to.words * to.word_stride + i + j * to.stride[1] + k * to.stride[2];
}

OCO_INLINED_ void oco_add_quanta_(oco_deposit_target to, uint64_t *sum, double quanta) {
  if (to.words == 1) {
    if (quanta != 0) oco_add_word_(sum, (uint64_t)(int64_t)quanta);
    return;
  }
  const double word = 18446744073709551616.0, upper = floor(fabs(quanta) / word);
  const oco_wide_ size = {(uint64_t)(fabs(quanta) - upper * word), (uint64_t)upper};
  oco_add_wide_(sum, to.word_stride, quanta < 0 ? oco_negated_(size) : size);
}

/// An amount in whole quanta, or 0 if it is refused.
OCO_INLINED_ double oco_quanta_(oco_deposit_target to, oco_deposit_scale scale, bool in_reach, double amount) {
  if (in_reach && fabs(amount) <= scale.total) return rint(amount * scale.per_quantum);
  oco_raise_(&to.faults[in_reach ? OCO_DEPOSIT_TOO_LARGE : OCO_DEPOSIT_ASTRAY]);
  return 0;
}

/// Adds an amount of either sign to one cell, which may be a ghost. Returns the amount as it was rounded.
OCO_INLINED_ double oco_deposit_in_cell(oco_deposit_target to, int component, oco_index cell, double amount) {
  const oco_deposit_scale scale = to.scales[component];
  const double quanta = oco_quanta_(to, scale, oco_box_contains(to.cells, cell), amount);
  if (quanta != 0) oco_add_quanta_(to, oco_sum_at_(to, component, cell.i, cell.j, cell.k), quanta);
  return quanta * scale.quantum;
}

/// Shares whole quanta between a cloud's cells along one axis. The second takes what the others' rounding leaves.
OCO_INLINED_ oco_triple oco_shares_(oco_cloud cloud, int axis, double quanta) {
  const double lower = rint(cloud.weight[axis][0] * quanta);
  const double upper = cloud.width == OCO_TSC ? rint(cloud.weight[axis][2] * quanta) : 0;
  const oco_triple shares = {{lower, quanta - lower - upper, upper}};
  return shares;
}

/// Spreads an amount of either sign over a cloud, which must be on the deposit's grid. Returns the amount as it was
/// rounded, which the cells' shares add up to.
OCO_INLINED_ double oco_deposit_cloud(oco_deposit_target to, int component, oco_cloud cloud, double amount) {
  const oco_deposit_scale scale = to.scales[component];
  bool in_reach = cloud.held;
  OCO_UP_TO_3_(axis, 3) {
    const int64_t last = cloud.first[axis] + (int64_t)(cloud.width - 1) * cloud.step[axis];
    in_reach &= cloud.first[axis] >= to.cells.lo[axis] && last < to.cells.hi[axis];
  }
  const double quanta = oco_quanta_(to, scale, in_reach, amount);
  if (quanta == 0) return 0;
  uint64_t *const corner = oco_sum_at_(to, component, cloud.first[0], cloud.first[1], cloud.first[2]);
  const oco_triple planes = oco_shares_(cloud, 2, quanta);
  OCO_UP_TO_3_(c, cloud.step[2] ? cloud.width : 1) {
    const oco_triple rows = oco_shares_(cloud, 1, planes.v[c]);
    OCO_UP_TO_3_(b, cloud.step[1] ? cloud.width : 1) {
      const oco_triple cells = oco_shares_(cloud, 0, rows.v[b]);
      OCO_UP_TO_3_(a, cloud.width) oco_add_quanta_(to, corner + a + b * to.stride[1] + c * to.stride[2], cells.v[a]);
    }
  }
  return quanta * scale.quantum;
}
