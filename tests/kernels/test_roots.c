// Division and roots of doubles, which come from a seed and Newton steps.
#include "roots.h"

OCO_TEST_WITH(roots, are_good_to_a_few_ulp, CASES("", OCO_TEST_USES(roots)), { check_roots(here, 1020, 0x1p-52); });

OCO_TEST_WITH(roots, are_as_good_with_exact_math, CASES("#define EXACT_MATH 1\n", OCO_TEST_USES(roots)),
              { check_roots(here, 1020, 0x1p-52); });
