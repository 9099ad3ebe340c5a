#include "grid/bandwidth.h"
#include "support/support.h"
#include <math.h>
#include <string.h>

Test(bandwidth, validation_passes_a_run_and_finds_one_wrong_bit_a_missing_round_or_a_wrong_dot) {
  oco_error err;
  oco_stream_arrays arrays;
  REQUIRE_OK(oco_stream_arrays_create(3001, OCO_FLOAT, OCO_HOST, OCO_BACKEND_CPU, &arrays, &err));
  for (int n = 0; n < 3 * OCO_STREAM_KERNELS; n++)
    REQUIRE_OK(oco_stream_arrays_run(&arrays, n % OCO_STREAM_KERNELS, &err));
  REQUIRE_OK(oco_stream_arrays_validate(&arrays, 3, &err));
  cr_expect_neq(oco_stream_arrays_validate(&arrays, 4, &err), OCO_OK);

  arrays.dot *= 3000.0 / 3001;
  cr_expect(oco_stream_arrays_validate(&arrays, 3, &err) != OCO_OK && strstr(err.message, "dot product"));
  float *last = (float *)arrays.array[2].data + 3000;
  *last = nextafterf(*last, 1);
  cr_expect(oco_stream_arrays_validate(&arrays, 3, &err) != OCO_OK && strstr(err.message, "c[3000]"));
  oco_stream_arrays_destroy(&arrays);
}
