// The formulas in single precision.
#define SINGLE 1
#include "roots.h"

OCO_TEST_WITH(single, roots_are_good_to_a_few_ulp, CASES("#define SINGLE 1\n", OCO_TEST_USES(roots)),
              { check_roots(here, 124, 0x1p-23); });
