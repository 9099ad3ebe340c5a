// The check of division and roots, for either precision.
#pragma once
#include "draws.h"

// clang-format off
OCO_SHARED(roots,
  /// Takes powers of 2 up to `range` either way, times numbers at both ends of a binade and between them.
  static inline void check_roots(oco_test_thread here, int range, double ulp) {
    uint64_t seed = here.overall.rank;
    for (int exponent = (int)here.thread.rank - range; exponent < range; exponent += (int)here.thread.count) {
      const int64_t n = here.block.rank;
      const real x = (real)ldexp(n == 0 ? 1 : n == 1 ? 2 - ulp : draw(&seed, 1, 2), exponent);
      const double exact_root = sqrt((double)x);
      OCO_CHECK_NEAR((double)inv(x) * x, 1, 2 * ulp);
      OCO_CHECK(inv(-x) == -inv(x));
      OCO_CHECK_NEAR(root(x) / exact_root, 1, 2 * ulp);
      OCO_CHECK_NEAR(invroot(x) * exact_root, 1, 3 * ulp);
      OCO_CHECK_NEAR((double)quotient(3, x) * x / 3, 1, 3 * ulp);
      OCO_CHECK_NEAR((double)positive_quotient(3, -x) * x / 3, -1, 3 * ulp);
      OCO_CHECK(positive_quotient(-x, 0) == 0 && positive_quotient(0, 0) == 0 && positive_quotient(0, x) == 0);
      OCO_CHECK(exceeds(x, 0) && exceeds(x, x / 2) && !exceeds(-x, 0) && !exceeds(x, x));
    }
  }
);
// clang-format on
