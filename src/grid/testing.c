// Runs a test's body for each of its shapes, on the host or on the GPU.
#include "grid/passage.h"
#include "utils/devices.h"
#include "utils/gpu.h"
#include <ocotillo/memory.h>
#include <ocotillo/testing.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_WITH_CLUSTERS = 90 };

static oco_index extent_of(const unsigned given[3]) {
  return (oco_index){given[0] ? given[0] : 1, given[1] ? given[1] : 1, given[2] ? given[2] : 1};
}

static bool any(const unsigned given[3]) { return given[0] || given[1] || given[2]; }

static oco_level first_of(oco_index extent) { return oco_level_of_((oco_index){0}, extent); }

static oco_level next(oco_level level) {
  const oco_box all = oco_box_of(level.extent.i, level.extent.j, level.extent.k);
  return oco_level_of_(oco_box_unflatten(all, level.rank + 1), level.extent);
}

#define EACH(level, extent)                                                                                            \
  for (oco_level level = first_of(extent); (level).rank < (level).count; (level) = next(level))

static void run_on_host(const oco_test *test, oco_test_shape shape, oco_test_record *record) {
  const oco_index grid = extent_of(shape.grid), size = extent_of(shape.cluster);
  const oco_index clusters = {grid.i / size.i, grid.j / size.j, grid.k / size.k};
  EACH(cluster, clusters)
    EACH(block, size)
      EACH(thread, extent_of(shape.block)) test->run(oco_test_thread_of_(cluster, block, thread, false, record));
}

static oco_status run_on_gpu(oco_kernel kernel, oco_test_shape shape, oco_test_record *record, oco_error *err) {
  oco_gpu_shape launch = {0};
  for (int axis = 0; axis < 3; axis++) {
    launch.grid[axis] = shape.grid[axis] ? shape.grid[axis] : 1;
    launch.block[axis] = shape.block[axis] ? shape.block[axis] : 1;
    launch.cluster[axis] = shape.cluster[axis] ? shape.cluster[axis] : any(shape.cluster);
  }
  void *on_device;
  oco_status status = oco_allocate(OCO_DEVICE, sizeof *record, &on_device, err);
  if (status == OCO_OK) status = oco_gpu_launch(kernel, launch, (void *[]){&on_device}, err);
  if (status == OCO_OK) status = oco_copy(record, on_device, sizeof *record, err);
  oco_free(on_device);
  return status;
}

/// Runs on the host if `kernel` is NULL.
static oco_status run_shape(const oco_test *test, oco_kernel kernel, size_t number, oco_error *err) {
  const oco_test_shape shape = test->options->shapes[number];
  const oco_index grid = extent_of(shape.grid), cluster = extent_of(shape.cluster);
  if (grid.i % cluster.i || grid.j % cluster.j || grid.k % cluster.k)
    return oco_fail(err, OCO_ERR_INPUT, "the cluster of shape %zu does not divide its grid", number);

  oco_test_record record = {0};
  if (!kernel) run_on_host(test, shape, &record);
  const oco_status status = kernel ? run_on_gpu(kernel, shape, &record, err) : OCO_OK;
  if (status != OCO_OK || record.failures == 0) return status;

  char values[128] = "";
  if (record.value_count)
    snprintf(values, sizeof values, " (%.17g is not within %g of %.17g)", record.values[0], record.values[2],
             record.values[1]);
  return oco_fail(err, OCO_ERR_STATE,
                  "%s:%d: failed on the %s: %s%s, in shape %zu, block (%ld, %ld, %ld), thread (%ld, %ld, %ld). "
                  "Failures in all: %.0f",
                  record.file, record.line, kernel ? "GPU" : "host", record.text, values, number, record.block.i,
                  record.block.j, record.block.k, record.thread.i, record.thread.j, record.thread.k, record.failures);
}

static oco_test_verdict run_shapes(const oco_test *test, oco_kernel kernel, oco_error *why) {
  oco_test_verdict verdict = OCO_TEST_PASSED;
  for (size_t number = 0; number < OCO_TEST_MAX_SHAPES; number++) {
    const oco_test_shape *shape = &test->options->shapes[number];
    if (number > 0 && !any(shape->grid) && !any(shape->cluster) && !any(shape->block)) continue;
    if (kernel && any(shape->cluster) && oco_gpu_traits_of_device().architecture < FIRST_WITH_CLUSTERS) {
      oco_fail(why, OCO_ERR_DEVICE, "needs sm_90 for its shapes with clusters; any others passed");
      verdict = OCO_TEST_SKIPPED;
    } else if (run_shape(test, kernel, number, why) != OCO_OK)
      return OCO_TEST_FAILED;
  }
  return verdict;
}

static oco_status compile(const oco_test *test, int architecture, void **image, oco_error *err) {
  const oco_test_options *options = test->options;
  char *text = NULL;
  size_t bytes;
  FILE *out = open_memstream(&text, &bytes);
  if (!out) return oco_fail(err, OCO_ERR_MEMORY, "no memory for the text of a test");
  fprintf(out, "%s\n#include \"grid/testing.cuh\"\n", options->prelude ? options->prelude : "");
  oco_passages_open(out, &test->body);
  for (size_t i = 0; i < OCO_TEST_MAX_USES && options->uses[i]; i++) oco_passage_declare(out, options->uses[i]);
  oco_passage_mark(out, &test->body);
  fputs("static void oco_body(const oco_test_thread here) {", out);
  oco_passage_write(out, &test->body, test->body.text);
  fputc('}', out);
  oco_passages_close(out, &test->body);
  fputs("static __device__ void oco_test_body(oco_test_thread here) { oco_user::oco_body(here); }\n", out);
  fclose(out);
  const oco_status status = oco_compile_gpu((oco_source){"test", text}, architecture, image, &bytes, err);
  free(text);
  return status;
}

static bool suits(const oco_test_options *options, int architecture) {
  return architecture >= options->min_architecture &&
         (!options->max_architecture || architecture <= options->max_architecture);
}

static oco_test_verdict skip_for_lack_of_gpu(const oco_test *test, oco_error *why) {
  void *image = NULL;
  const bool compilable = suits(test->options, FIRST_WITH_CLUSTERS) && oco_gpu_compiler_find(NULL) == OCO_OK;
  if (compilable && compile(test, FIRST_WITH_CLUSTERS, &image, why) != OCO_OK) return OCO_TEST_FAILED;
  free(image);
  oco_fail(why, OCO_ERR_DEVICE, "needs a GPU");
  return OCO_TEST_SKIPPED;
}

oco_test_verdict oco_test_run(const oco_test *test, oco_backend backend, oco_error *why) {
  if (backend != OCO_BACKEND_GPU) return run_shapes(test, NULL, why);
  int gpus;
  if (oco_gpu_count(&gpus, why) != OCO_OK) return OCO_TEST_FAILED;
  if (gpus == 0) return skip_for_lack_of_gpu(test, why);
  if (!oco_gpu_in_use() && oco_device_select(0, why) != OCO_OK) return OCO_TEST_FAILED;
  const int architecture = oco_gpu_traits_of_device().architecture;
  if (!suits(test->options, architecture)) {
    const bool old = architecture < test->options->min_architecture;
    oco_fail(why, OCO_ERR_DEVICE, "needs sm_%d or %s, not sm_%d",
             old ? test->options->min_architecture : test->options->max_architecture, old ? "later" : "earlier",
             architecture);
    return OCO_TEST_SKIPPED;
  }

  void *image = NULL;
  oco_module *module = NULL;
  oco_kernel kernel = NULL;
  oco_status status = compile(test, architecture, &image, why);
  if (status == OCO_OK) status = oco_module_load(image, &module, why);
  if (status == OCO_OK) status = oco_module_kernel(module, "oco_test_kernel", 0, &kernel, why);
  const oco_test_verdict verdict = status == OCO_OK ? run_shapes(test, kernel, why) : OCO_TEST_FAILED;
  oco_module_destroy(module);
  free(image);
  return verdict;
}
