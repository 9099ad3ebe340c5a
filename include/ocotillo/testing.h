// Criterion tests whose body is written once, and runs on the host and on the GPU.
//
//   OCO_TEST_WITH(box, each_thread_has_a_place, (.shapes = {{.grid = {3}, .block = {32, 2}}}), {
//     const oco_box box = oco_box_of(8, 8, 3);
//     OCO_CHECK(oco_box_contains(box, oco_box_unflatten(box, here.overall.rank)));
//   });
//
// A program that uses these macros includes <criterion/criterion.h> and links to Criterion. It needs no MPI.
#pragma once
#include <ocotillo/loop.h>
#include <ocotillo/testing_body.h>

/// Extents of 0 count as 1.
typedef struct {
  unsigned grid[3];    ///< in blocks
  unsigned cluster[3]; ///< in blocks; none by default. It divides the grid, and needs sm_90
  unsigned block[3];   ///< in threads
} oco_test_shape;

enum { OCO_TEST_MAX_SHAPES = 16, OCO_TEST_MAX_USES = 8 };

/// Zero is each member's default.
typedef struct {
  oco_test_shape shapes[OCO_TEST_MAX_SHAPES]; ///< each is run; with none, one thread is
  const oco_passage *uses[OCO_TEST_MAX_USES]; ///< OCO_TEST_USES(name) for each OCO_SHARED needed, in order
  const char *prelude;                        ///< lines that the GPU's compiler reads first: #define OCO_CHECKED
  int min_architecture, max_architecture;     ///< 90 for sm_90. Other GPUs skip the test
} oco_test_options;

#define OCO_TEST_USES(name) (&oco_shared_##name)

/// At file scope, defines the tests `name`_on_host and `name`_on_gpu.
///
/// The body sees the oco_test_thread `here`, and the same library as a loop's. The host runs its threads one after
/// another, so they cannot wait for each other. With no GPU to run on, the second test compiles the body if it can,
/// and then skips.
#define OCO_TEST(suite, name, ...) OCO_TEST_WITH(suite, name, (.prelude = ""), __VA_ARGS__)

/// The same, with members of oco_test_options in parentheses.
#define OCO_TEST_WITH(suite, name, options, ...)                                                                       \
  OCO_DEFINE_TEST_(oco_test_##suite##_##name, options, __VA_ARGS__);                                                   \
  Test(suite, name##_on_host) { OCO_JUDGE_(&oco_test_##suite##_##name, OCO_BACKEND_CPU); }                             \
  Test(suite, name##_on_gpu) { OCO_JUDGE_(&oco_test_##suite##_##name, OCO_BACKEND_GPU); }                              \
  struct oco_range /* takes the semicolon */

// The rest serves the macros.

typedef struct {
  const oco_test_options *options;
  oco_passage body;
  void (*run)(oco_test_thread here);
} oco_test;

typedef enum { OCO_TEST_PASSED, OCO_TEST_FAILED, OCO_TEST_SKIPPED } oco_test_verdict;

/// Unless the test passes, `why` says why.
OCO_API oco_test_verdict oco_test_run(const oco_test *test, oco_backend backend, oco_error *why);

// NOLINTBEGIN(bugprone-macro-parentheses): this builds declarations
#define OCO_DEFINE_TEST_(test, options, ...)                                                                           \
  static void test##_body(const oco_test_thread here OCO_UNUSED_) { __VA_ARGS__ }                                      \
  static const oco_test_options test##_options = {OCO_OPEN_ options};                                                  \
  static const oco_test test = {&test##_options, OCO_PASSAGE_(__VA_ARGS__), test##_body}
// NOLINTEND(bugprone-macro-parentheses)

#define OCO_JUDGE_(test, backend)                                                                                      \
  oco_error oco_why = {OCO_OK, ""};                                                                                    \
  const oco_test_verdict oco_judged = oco_test_run(test, backend, &oco_why);                                           \
  if (oco_judged == OCO_TEST_SKIPPED) cr_skip_test("%s", oco_why.message);                                             \
  cr_assert(oco_judged == OCO_TEST_PASSED, "%s", oco_why.message)
