// Loops that the tests both run and compile for the GPU.
#pragma once
#include <assert.h>
#include <float.h>
#include <math.h>
#include <ocotillo/loop.h>

OCO_LOOP(count_visits, (OCO_OUT(int32_t, visits)), OCO_AT(visits, i, j, k) += 1;);

// clang-format off
OCO_SHARED(stencils,
  typedef struct {
    double x, y, z;
  } weights;

  static inline double curvature(oco_in_double u, weights w, int64_t i, int64_t j, int64_t k) {
    return w.x * (OCO_AT(u, i - 1, j, k) + OCO_AT(u, i + 1, j, k)) +
           w.y * (OCO_AT(u, i, j - 1, k) + OCO_AT(u, i, j + 1, k)) +
           w.z * (OCO_AT(u, i, j, k - 1) + OCO_AT(u, i, j, k + 1)) - 2 * (w.x + w.y + w.z) * OCO_AT(u, i, j, k);
  }
);
// clang-format on

OCO_LOOP(laplacian, (OCO_USES(stencils), OCO_STENCIL(double, u, 1), OCO_OUT(float, result), OCO_VALUE(weights, w)),
         OCO_AT(result, i, j, k) = (float)curvature(u, w, i, j, k););

OCO_LOOP(relax, (OCO_IN_PLACE(double, u, 1), OCO_VALUE(int, colour)), {
  if ((at.i + at.j) % 2 != colour) return;
  OCO_AT(u, i, j) = (OCO_AT(u, i - 1, j) + OCO_AT(u, i + 1, j) + OCO_AT(u, i, j - 1) + OCO_AT(u, i, j + 1)) / 4;
});

OCO_LOOP(double_then_add, (OCO_OUT(double, a), OCO_IN(double, b)), {
  OCO_AT(a, i) = 2 * OCO_AT(b, i);
  OCO_AT(a, i) += OCO_AT(b, i);
});

OCO_LOOP(coarsen, (OCO_TABLE(double, fine), OCO_OUT(int64_t, coarse), OCO_SCATTER(double, bins)), {
  OCO_AT(coarse, i) = (int64_t)(OCO_AT(fine, 2 * i) + OCO_AT(fine, 2 * i + 1));
  oco_atomic_add(&OCO_AT(bins, i % 3), 1);
});

OCO_LOOP(survey, (OCO_IN(double, u), OCO_SUM(sum), OCO_MIN(least), OCO_MAX(most), OCO_EXACT_SUM(exact)),
         *sum = *least = *most = *exact = OCO_AT(u, i, j, k););

OCO_LOOP(locate, (OCO_EXACT_SUM(labels), OCO_SUM(volume), OCO_MIN(left), OCO_MAX(top), OCO_MAX(poisoned)), {
  *labels = (double)(1 + at.i + 100 * at.j + 10000 * at.k);
  *volume = at.dx * at.dy * at.dz;
  *left = at.x;
  *top = at.y + at.z;
  if (at.i == 10 && at.j == 0) *poisoned = NAN;
});

/// Uses what the host's headers define as macros, which reach the GPU's compiler already expanded.
OCO_LOOP(classify, (OCO_IN(double, u), OCO_SUM(score)), {
  const double *restrict x = &OCO_AT(u, i);
  const bool huge = fabs(*x) >= DBL_MAX || *x == HUGE_VAL || *x == -INFINITY;
  *score = isnan(*x) ? 1 : isinf(*x) && huge ? 10 : isfinite(*x) && signbit(*x) ? 100 : floor(1000 * sin(M_PI / 2));
});

OCO_LOOP(count_in_bins, (OCO_SCATTER(int, counts), OCO_SCATTER(long, debts), OCO_SCATTER(float, halves)), {
  oco_atomic_add(&OCO_AT(counts, i % 2), 1);
  oco_atomic_add(&OCO_AT(debts, i % 2), -(INT64_C(1) << 40));
  oco_atomic_add(&OCO_AT(halves, i % 2), 0.5);
});

// clang-format off
OCO_SHARED(names_that_cuda_has,
  typedef float real;
  typedef struct {
    double x, y;
  } double2;

  static inline double max(double a, double b) { return a > b ? a : b; }
  static inline double norm(double2 v) { return hypot(v.x, v.y); }
);

/// Is in the parts of C that C++ lacks or reads otherwise. `new` becomes the larger of 5 i and 7.
OCO_LOOP(plain_c, (OCO_USES(names_that_cuda_has), OCO_OUT(real, new), OCO_VALUE(double2, class), OCO_MIN(root)), {
  assert(i >= 0);
  register const uint16_t this = i;
  const double2 scaled = {.y = class.y * this, .x = class.x * this};
  OCO_AT(new, i) = max(round(norm(scaled)), norm((double2){sqrt(49), i < 0}));
  *root = sqrt(OCO_AT(new, i)); // NOLINT(performance-type-promotion-in-math-fn)
});
// clang-format on
