// Modules, launches, queues and launch sizes.
#include "support/support.h"
#include "utils/gpu.h"
#include <ocotillo/launch.h>
#include <ocotillo/memory.h>
#include <pthread.h>
#include <string.h>

static const oco_source kernels = {
    "kernels",
    "#include <ocotillo/base.h>\n"
    "extern \"C\" __global__ void __launch_bounds__(128) add_index(int64_t *x, int64_t n) {\n"
    "  for (int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) x[i] += i;\n"
    "}\n"
    "extern \"C\" __global__ void reverse(int64_t *x, int64_t n) {\n"
    "  extern __shared__ int64_t held[];\n"
    "  for (int i = threadIdx.x; i < n; i += blockDim.x) held[i] = x[i];\n"
    "  __syncthreads();\n"
    "  for (int i = threadIdx.x; i < n; i += blockDim.x) x[i] = held[n - 1 - i];\n"
    "}\n"};

enum { COUNT = 7000, BYTES = COUNT * sizeof(int64_t) }; // more than the 48 kB that a kernel gets unasked

static oco_error err;
static oco_module *module;
static oco_kernel add_index;
static int64_t *values, *seen;

static void start(void) {
  require_gpu();
  REQUIRE_OK(oco_module_create(MPI_COMM_WORLD, kernels, &module, &err));
  REQUIRE_OK(oco_module_kernel(module, "add_index", 0, &add_index, &err));
  REQUIRE_OK(oco_allocate(OCO_DEVICE, BYTES, (void **)&values, &err));
  REQUIRE_OK(oco_allocate(OCO_PINNED, BYTES, (void **)&seen, &err));
}

static void end(void) {
  oco_free(values);
  oco_free(seen);
  oco_module_destroy(module);
  end_mpi();
}

static oco_status launch(oco_kernel kernel, oco_gpu_shape shape) {
  return oco_gpu_launch(kernel, shape, (void *[]){&values, &(int64_t){COUNT}}, &err);
}

static bool seen_is_line(int64_t first, int64_t slope) {
  for (int i = 0; i < COUNT; i++)
    if (seen[i] != first + slope * i) return false;
  return true;
}

static const oco_gpu_shape three_blocks = {.grid = {3, 1, 1}, .block = {96, 1, 1}};

Test(gpu, a_kernel_gets_the_shared_memory_that_it_asks_for, .init = start_mpi, .fini = end) {
  start();
  oco_kernel reverse;
  REQUIRE_OK(oco_module_kernel(module, "reverse", BYTES, &reverse, &err));
  REQUIRE_OK(oco_module_kernel(module, "reverse", 8, &reverse, &err)); // takes nothing from the first user
  REQUIRE_OK(launch(add_index, three_blocks));
  REQUIRE_OK(launch(reverse, (oco_gpu_shape){.grid = {1, 1, 1}, .block = {256, 1, 1}, .shared = BYTES}));
  REQUIRE_OK(oco_copy(seen, values, BYTES, &err));
  cr_expect(seen_is_line(COUNT - 1, -1));

  int blocks;
  REQUIRE_OK(oco_kernel_residency(reverse, 256, BYTES, &blocks, &err));
  cr_expect(blocks >= 1 && blocks <= oco_gpu_traits_of_device().shared_per_processor / BYTES, "%d", blocks);
}

Test(gpu, mistakes_are_named_and_leave_the_gpu_usable, .init = start_mpi, .fini = end) {
  start();
  oco_kernel kernel;
  cr_expect_eq(oco_module_kernel(module, "absent", 0, &kernel, &err), OCO_ERR_DEVICE);
  cr_expect(strstr(err.message, "absent"), "%s", err.message);
  cr_expect_eq(oco_module_kernel(module, "reverse", 1 << 24, &kernel, &err), OCO_ERR_DEVICE);
  cr_expect_eq(launch(add_index, (oco_gpu_shape){.grid = {1, 1, 1}, .block = {256, 1, 1}}), OCO_ERR_DEVICE);

  REQUIRE_OK(launch(add_index, three_blocks));
  REQUIRE_OK(oco_gpu_zero_async(values, BYTES, &err));
  REQUIRE_OK(launch(add_index, three_blocks));
  REQUIRE_OK(oco_copy(seen, values, BYTES, &err));
  cr_expect(seen_is_line(0, 1));
}

static void *copy_aside(void *event) {
  const bool done = oco_queue_wait(OCO_SIDE_QUEUE, event, &err) == OCO_OK &&
                    oco_gpu_copy_on(OCO_SIDE_QUEUE, seen, values, BYTES, &err) == OCO_OK &&
                    oco_event_record(event, OCO_SIDE_QUEUE, &err) == OCO_OK && oco_event_wait(event, &err) == OCO_OK;
  return done ? event : NULL;
}

Test(gpu, a_second_thread_copies_on_the_side_queue_after_an_event, .init = start_mpi, .fini = end) {
  start();
  oco_event event;
  REQUIRE_OK(oco_event_create(&event, &err));
  for (int pass = 0; pass < 20; pass++) REQUIRE_OK(launch(add_index, three_blocks));
  REQUIRE_OK(oco_event_record(event, OCO_MAIN_QUEUE, &err));
  pthread_t thread;
  void *done;
  cr_assert_eq(pthread_create(&thread, NULL, copy_aside, event), 0);
  pthread_join(thread, &done);
  cr_expect(done, "%s", err.message);
  cr_expect(seen_is_line(0, 20));
  oco_event_destroy(event);
}

Test(gpu, launch_sizes_cover_any_count_with_no_idle_block, .init = start_mpi, .fini = end) {
  start();
  oco_launch_size full, size;
  int resident;
  REQUIRE_OK(oco_launch_size_of(add_index, 0, OCO_ANY_COUNT, &full, &err));
  REQUIRE_OK(oco_kernel_residency(add_index, full.threads, 0, &resident, &err));
  cr_expect(full.threads <= 128 && full.threads % 32 == 0);
  cr_expect_eq(full.blocks, (unsigned)resident * oco_gpu_traits_of_device().processors);

  const int64_t threads = full.threads;
  const int64_t cases[][2] = {{0, 1},
                              {1, 1},
                              {threads, 1},
                              {threads + 1, 2},
                              {(1L << 31) + 1, full.blocks},
                              {1L << 32, full.blocks},
                              {INT64_MAX, full.blocks}};
  const int count = sizeof cases / sizeof *cases;
  for (int i = 0; i < count; i++) {
    REQUIRE_OK(oco_launch_size_of(add_index, 0, cases[i][0], &size, &err));
    cr_expect(size.blocks == cases[i][1] && size.threads == threads, "%ld elements", cases[i][0]);
    REQUIRE_OK(launch(add_index, (oco_gpu_shape){.grid = {size.blocks, 1, 1}, .block = {size.threads, 1, 1}}));
  }
  REQUIRE_OK(oco_copy(seen, values, BYTES, &err));
  cr_expect(seen_is_line(0, count));
  cr_expect_eq(oco_launch_size_of(add_index, 0, -2, &size, &err), OCO_ERR_INPUT);
  cr_expect_eq(oco_launch_size_of(NULL, 0, 1, &size, &err), OCO_ERR_INPUT);
  cr_expect_neq(oco_launch_size_of(add_index, 1 << 24, 1, &size, &err), OCO_OK);
}

Test(gpu, calls_fail_plainly_until_a_gpu_is_chosen) {
  oco_event event;
  cr_expect_eq(oco_event_create(&event, &err), OCO_ERR_DEVICE);
  cr_expect(strstr(err.message, "oco_backend_select"), "%s", err.message);
  cr_expect_eq(launch(NULL, three_blocks), OCO_ERR_DEVICE);
  cr_expect_eq(oco_synchronize(&err), OCO_OK);
  cr_expect_null(oco_stream());
}

MPI_TEST(gpu, all_ranks_get_the_module_or_the_message_of_its_compiler, 3) {
  require_gpu();
  const oco_status status = oco_module_create(MPI_COMM_WORLD, (oco_source){"broken.cu", "\nint x = y;"}, &module, &err);
  cr_assert(on_all_ranks(status == OCO_ERR_COMPILE && !module && strstr(err.message, "broken.cu(2)")), "%s",
            err.message);

  REQUIRE_OK(oco_module_create(MPI_COMM_WORLD, kernels, &module, &err));
  cr_expect(on_all_ranks(oco_module_kernel(module, "add_index", 0, &add_index, &err) == OCO_OK), "%s", err.message);
  oco_module_destroy(module);
}
