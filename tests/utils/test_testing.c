// The harness that runs one body on the host and on the GPU.
#include "support/support.h"
#include "utils/gpu.h"
#include <math.h>
#include <ocotillo/testing.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

OCO_TEST(testing, the_default_shape_is_one_thread, { OCO_CHECK(here.overall.count == 1 && here.overall.rank == 0); });

OCO_SHARED(
    helpers,
    static inline bool is(oco_index a, int64_t i, int64_t j, int64_t k) { return a.i == i && a.j == j && a.k == k; });

OCO_TEST_WITH(testing, each_level_knows_its_place,
              (.shapes = {{.grid = {4, 3, 2}, .cluster = {2, 1, 2}, .block = {5, 2, 3}}},
               .uses = {OCO_TEST_USES(helpers)}),
              {
                const oco_index at = here.overall.index;
                OCO_CHECK(is(here.overall.extent, 20, 6, 6) && here.overall.rank == at.i + 20 * at.j + 120 * at.k);
                OCO_CHECK(is(here.thread.extent, 5, 2, 3) && is(here.thread.index, at.i % 5, at.j % 2, at.k % 3));
                OCO_CHECK(is(here.block.extent, 4, 3, 2) && is(here.block.index, at.i / 5, at.j / 2, at.k / 3));
                OCO_CHECK(is(here.cluster.extent, 2, 3, 1) && is(here.cluster.index, at.i / 10, at.j / 2, 0));
                OCO_CHECK(is(here.block_in_cluster.extent, 2, 1, 2) &&
                          is(here.block_in_cluster.index, at.i / 5 % 2, 0, at.k / 3));
              });

OCO_TEST_WITH(testing, a_block_with_no_cluster_is_its_own,
              (.shapes = {{.grid = {3, 2}}, {.grid = {2}, .block = {1024}}}), {
                OCO_CHECK(here.block_in_cluster.count == 1);
                OCO_CHECK(here.cluster.rank == here.block.rank && here.cluster.count == here.block.count);
              });

OCO_TEST(testing, a_body_can_use_the_c_library_and_its_macros, {
  const double zero = here.thread.rank, *restrict pointer = &zero;
  __typeof__(pointer[0] + 1) one = 1;
  OCO_CHECK(isnan(zero / zero) && isnan(NAN) && !isfinite(HUGE_VAL) && signbit(-zero) && !signbit(zero));
  OCO_CHECK(isinf(one / zero) && -one / zero == -INFINITY);
  OCO_CHECK_NEAR(4 * atan(one), M_PI, 1e-15);
});

// The suite `doomed` fails on purpose, and runs only for the tests below it.

static void skip_unless_asked(void) {
  if (!getenv("RUN_DOOMED")) cr_skip_test("fails on purpose");
}

TestSuite(doomed, .init = skip_unless_asked);

enum { LINE_OF_CHECK = __LINE__ + 3 };
OCO_TEST_WITH(doomed, one_thread, (.shapes = {{.block = {7}}, {.grid = {3}, .block = {32}}}), {
  OCO_CHECK(here.overall.rank >= 0);
  OCO_CHECK(here.overall.rank != 70);
});

OCO_TEST_WITH(doomed, all_threads, (.shapes = {{.grid = {2, 3}, .cluster = {1}, .block = {4, 5}}}),
              { OCO_CHECK_NEAR(here.thread.rank ? 1.5 : NAN, 1, 0.25); });

OCO_TEST(doomed, host_only, { OCO_CHECK(oco_wall_time() > 0); });

OCO_TEST_WITH(doomed, ragged, (.shapes = {{.grid = {3}, .cluster = {2}}}), { OCO_CHECK(true); });

OCO_TEST_WITH(doomed, future, (.min_architecture = 9000), { OCO_CHECK(false); });
OCO_TEST_WITH(doomed, past, (.max_architecture = 10), { OCO_CHECK(false); });

/// Runs a test of this program in a Criterion of its own, which must fail and blame the check.
static void expect_blame(const char *test, const char *where) {
  char command[128], output[4096] = "", blame[256];
  snprintf(command, sizeof command, "env -u BXFI_MAP RUN_DOOMED=1 /proc/%d/exe --filter doomed/%s 2>&1", getpid(),
           test);
  FILE *child = popen(command, "r");
  cr_assert(child && fread(output, 1, sizeof output - 1, child) > 0);
  cr_expect_neq(pclose(child), 0, "%s", output);
  snprintf(blame, sizeof blame,
           "%s:%d: failed on the %s: here.overall.rank != 70, in shape 1, block (2, 0, 0), thread (6, 0, 0)", __FILE__,
           LINE_OF_CHECK, where);
  cr_expect(strstr(output, blame) && strstr(output, "Failing: 1"), "%s", output);
}

Test(testing, a_check_that_fails_on_the_host_fails_the_test_with_its_file_and_line) {
  expect_blame("one_thread_on_host", "host");
}

Test(testing, a_check_that_fails_on_the_gpu_fails_the_test_with_its_file_and_line, .init = start_mpi, .fini = end_mpi) {
  require_gpu();
  expect_blame("one_thread_on_gpu", "GPU");
}

static void expect_verdict(const oco_test *test, oco_backend backend, oco_test_verdict verdict, const char *words) {
  oco_error why = {0};
  cr_expect_eq(oco_test_run(test, backend, &why), verdict, "%s", why.message);
  cr_expect(strstr(why.message, words), "%s", why.message);
}

Test(testing, every_thread_runs_once_and_nan_is_near_nothing) {
  expect_verdict(&oco_test_doomed_all_threads, OCO_BACKEND_CPU, OCO_TEST_FAILED, "Failures in all: 120");
  expect_verdict(&oco_test_doomed_all_threads, OCO_BACKEND_CPU, OCO_TEST_FAILED, "nan is not within 0.25 of 1");
}

Test(testing, a_cluster_must_divide_the_grid) {
  expect_verdict(&oco_test_doomed_ragged, OCO_BACKEND_CPU, OCO_TEST_FAILED, "does not divide");
}

Test(testing, a_body_that_the_gpu_cannot_compile_fails_even_with_no_gpu) {
  if (oco_gpu_compiler_find(NULL) != OCO_OK) cr_skip_test("needs NVRTC");
  expect_verdict(&oco_test_doomed_host_only, OCO_BACKEND_GPU, OCO_TEST_FAILED, __FILE__);
}

Test(testing, filters_skip_by_architecture, .init = start_mpi, .fini = end_mpi) {
  require_gpu();
  expect_verdict(&oco_test_doomed_future, OCO_BACKEND_GPU, OCO_TEST_SKIPPED, "needs sm_9000 or later");
  expect_verdict(&oco_test_doomed_past, OCO_BACKEND_GPU, OCO_TEST_SKIPPED, "needs sm_10 or earlier");
  if (oco_gpu_traits_of_device().architecture < 90)
    expect_verdict(&oco_test_doomed_all_threads, OCO_BACKEND_GPU, OCO_TEST_SKIPPED, "needs sm_90");
  else
    expect_verdict(&oco_test_doomed_all_threads, OCO_BACKEND_GPU, OCO_TEST_FAILED, "Failures in all: 120");
}
