#include "support/support.h"
#include "utils/exact_sum.h"
#include <float.h>
#include <stdlib.h>

static oco_exact_sum gathered(const double *terms, int count) {
  oco_exact_sum sum = {0};
  oco_exact_window window = {0};
  for (int n = 0; n < count; n++) oco_exact_gather(&window, &sum, terms[n]);
  oco_exact_flush(&window, &sum);
  return sum;
}

static double total(const double *terms, int count) {
  const oco_exact_sum sum = gathered(terms, count);
  return oco_exact_round(&sum);
}
#define TOTAL(...) total((const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

/// Of either sign, with an exponent from `least` up to `most`.
static double random_double(int least, int most) {
  const double fraction = 2 * drand48() - 1 + ldexp(drand48(), -47);
  return ldexp(fraction, least + (int)(lrand48() % (most - least)));
}

Test(exact_sum, two_terms_round_as_the_processor_does_at_every_exponent) {
  srand48(1);
  for (int exponent = -1074; exponent <= 1024; exponent++)
    for (int gap = 0; gap < 60; gap += 3) {
      const double a = random_double(exponent, exponent + 1), b = random_double(exponent - gap, exponent - gap + 1);
      cr_assert_eq(TOTAL(a, b), a + b, "%a + %a", a, b);
    }
}

Test(exact_sum, a_tie_goes_to_even_unless_a_far_smaller_term_breaks_it) {
  cr_expect_eq(TOTAL(1, 0x1p-53), 1);
  cr_expect_eq(TOTAL(1 + 0x1p-52, 0x1p-53), 1 + 0x1p-51);
  cr_expect_eq(TOTAL(1, 0x1p-53, 0x1p-1074), 1 + 0x1p-52);
  cr_expect_eq(TOTAL(-1 - 0x1p-52, -0x1p-53, 0x1p-1074), -1 - 0x1p-52);
}

Test(exact_sum, terms_that_cancel_leave_no_trace_in_any_order) {
  enum { PAIRS = 2000, COUNT = 2 * PAIRS + 1 };
  srand48(2);
  for (int spread = 1; spread <= 1024; spread *= 4) {
    double terms[COUNT] = {0x1.23456789abcdep-900};
    for (int n = 1; n <= PAIRS; n++) terms[PAIRS + n] = -(terms[n] = random_double(-spread, spread));
    for (int n = COUNT - 1; n > 0; n--) {
      const long other = lrand48() % (n + 1);
      const double held = terms[n];
      terms[n] = terms[other], terms[other] = held;
    }
    cr_expect_eq(total(terms, COUNT), 0x1.23456789abcdep-900, "exponents within %d", spread);
    oco_exact_sum first = gathered(terms, 777), rest = gathered(terms + 777, COUNT - 777);
    oco_exact_merge(&first, &rest);
    cr_expect_eq(oco_exact_round(&first), 0x1.23456789abcdep-900, "merged, exponents within %d", spread);
  }
}

Test(exact_sum, only_the_total_can_overflow_and_what_is_not_finite_acts_as_in_any_sum) {
  cr_expect_eq(TOTAL(DBL_MAX, DBL_MAX, 3, -DBL_MAX, -DBL_MAX), 3);
  cr_expect_eq(TOTAL(-DBL_MAX, -DBL_MAX), -INFINITY);
  cr_expect_eq(TOTAL(1, INFINITY, -DBL_MAX, INFINITY), INFINITY);
  cr_expect_eq(TOTAL(1, -INFINITY), -INFINITY);
  cr_expect(isnan(TOTAL(INFINITY, 1, -INFINITY)));
  cr_expect(isnan(TOTAL(1, NAN, 2)));
}

Test(exact_sum, peeling_gives_back_terms_that_do_not_overlap) {
  double terms[4];
  oco_exact_sum sum = gathered((const double[]){1e-40, -3e200, 0.1}, 3);
  oco_exact_peel(&sum, terms, 4);
  cr_expect(terms[0] == -3e200 && terms[1] == 0.1 && terms[2] == 1e-40 && terms[3] == 0);
  oco_exact_add(&sum, INFINITY);
  oco_exact_peel(&sum, terms, 2);
  cr_expect(terms[0] == INFINITY && terms[1] == 0);
}

MPI_TEST(exact_sum, ranks_add_up_without_rounding, 3) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const double terms[3][2] = {{1e300, 1}, {-0.1, INFINITY}, {-1e300, 2}};
  oco_exact_sum sums[2] = {gathered(&terms[rank][0], 1), gathered(&terms[rank][1], 1)};
  oco_exact_reduce(MPI_COMM_WORLD, sums, 2);
  cr_expect(oco_exact_round(&sums[0]) == -0.1 && oco_exact_round(&sums[1]) == INFINITY);
}
