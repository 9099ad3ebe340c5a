#include "support/support.h"
#include "utils/gpu.h"
#include <malloc.h>
#include <ocotillo/memory.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

TestSuite(memory, .init = start_mpi, .fini = end_mpi);

static oco_error err;

static oco_memory_usage usage_of(oco_space space) {
  oco_memory_usage usage;
  REQUIRE_OK(oco_memory_report(MPI_COMM_WORLD, space, &usage, &err));
  return usage;
}

/// Zeroes, sets and fills, and looks at each byte. The last one lies beyond what is filled.
static void check_contents(oco_space space, size_t size, size_t count) {
  const size_t bytes = size * count + 1;
  const char value[] = "a value that is 24 bytes";
  char *memory, *seen = malloc(bytes);
  REQUIRE_OK(oco_allocate(space, bytes, (void **)&memory, &err));
  cr_expect_eq(oco_space_of(memory + bytes - 1), oco_gpu_in_use() ? space : OCO_HOST);
  REQUIRE_OK(oco_copy(seen, memory, bytes, &err));
  size_t wrong = 0;
  for (size_t i = 0; i < bytes; i++) wrong += seen[i] != 0;

  REQUIRE_OK(oco_memory_set(memory, '#', bytes, &err));
  REQUIRE_OK(oco_memory_fill(memory, value, size, count, &err));
  REQUIRE_OK(oco_copy(seen, memory, bytes, &err));
  for (size_t i = 0; i < bytes; i++) wrong += seen[i] != (i < bytes - 1 ? value[i % size] : '#');
  cr_expect_eq(wrong, 0, "%zu values of %zu bytes in space %d", count, size, space);
  oco_free(memory);
  free(seen);
}

static void check_spaces(const oco_space *spaces, int count) {
  const size_t cases[][2] = {{8, 0}, {0, 5}, {8, 1}, {4, 3}, {1, 1025}, {24, 100003}};
  for (int s = 0; s < count; s++)
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) check_contents(spaces[s], cases[c][0], cases[c][1]);
}

Test(memory, all_but_device_memory_works_with_no_gpu) {
  check_spaces((oco_space[]){OCO_HOST, OCO_PINNED, OCO_MANAGED}, 3);
  void *memory = &err;
  cr_expect(oco_allocate(OCO_DEVICE, 8, &memory, &err) == OCO_ERR_DEVICE && !memory);
  cr_expect_eq(usage_of(OCO_DEVICE).total, 0);
}

Test(memory, a_failure_under_ulimit_tells_what_that_leaves) {
  enum { LEFT = 50 << 20 };
  FILE *file = fopen("/proc/self/statm", "r");
  char pages[32];
  cr_assert(file && fgets(pages, sizeof pages, file) && fclose(file) == 0);
  struct rlimit before;
  cr_assert_eq(getrlimit(RLIMIT_AS, &before), 0);
  const struct rlimit tight = {strtoull(pages, NULL, 10) * sysconf(_SC_PAGESIZE) + LEFT, before.rlim_max};
  void *memory;
  cr_assert_eq(setrlimit(RLIMIT_AS, &tight), 0);
  struct rlimit now;
  if (getrlimit(RLIMIT_AS, &now) == 0 && now.rlim_cur != tight.rlim_cur)
    cr_skip_test("needs a ulimit, which qemu-user ignores");
  const oco_status status = oco_allocate(OCO_HOST, 2 * (size_t)LEFT, &memory, &err);
  cr_assert_eq(setrlimit(RLIMIT_AS, &before), 0);
  cr_assert(status == OCO_ERR_MEMORY && strstr(err.message, "ulimit"), "%s", err.message);
  cr_expect_float_eq(strtod(strrchr(err.message, ' '), NULL), LEFT, 1 << 20, "%s", err.message);
}

Test(memory, every_space_works_with_a_gpu) {
  require_gpu();
  check_spaces((oco_space[]){OCO_HOST, OCO_PINNED, OCO_DEVICE, OCO_MANAGED}, 4);
  cr_expect(oco_space_of(&err) == OCO_HOST && oco_space_of(NULL) == OCO_HOST);
}

Test(memory, bytes_pass_between_any_two_spaces) {
  require_gpu();
  for (int pair = 0; pair < 16; pair++) {
    void *from, *to;
    int seen = -1;
    REQUIRE_OK(oco_allocate(pair / 4, sizeof pair, &from, &err));
    REQUIRE_OK(oco_allocate(pair % 4, sizeof pair, &to, &err));
    REQUIRE_OK(oco_copy(from, &pair, sizeof pair, &err));
    REQUIRE_OK(oco_copy(to, from, sizeof pair, &err));
    REQUIRE_OK(oco_copy(&seen, to, sizeof pair, &err));
    cr_expect_eq(seen, pair);
    oco_free(from);
    oco_free(to);
  }
}

Test(memory, host_memory_is_aligned) {
  const size_t cases[][2] = {{0, 64}, {100, 64}, {2 << 20, 2 << 20}, {5000001, 2 << 20}};
  for (int i = 0; i < 4; i++) {
    void *memory;
    REQUIRE_OK(oco_allocate(OCO_HOST, cases[i][0], &memory, &err));
    cr_expect(memory && (uintptr_t)memory % cases[i][1] == 0, "%zu bytes", cases[i][0]);
    oco_free(memory);
  }
}

static void check_refusal(oco_space space) {
  const size_t sizes[] = {usage_of(space).total + 1, SIZE_MAX / 4};
  for (int i = 0; i < 2; i++) {
    void *memory;
    cr_expect_eq(oco_allocate(space, sizes[i], &memory, &err), OCO_ERR_MEMORY, "%s", err.message);
    cr_expect(!memory && strstr(err.message, "are free"), "%s", err.message);
  }
  check_contents(space, 8, 8);
}

Test(memory, more_than_the_host_has_is_refused_untouched) { check_refusal(OCO_HOST); }

Test(memory, more_than_the_gpu_has_is_refused) {
  require_gpu();
  check_refusal(OCO_DEVICE);
}

Test(memory, nonsense_is_refused) {
  void *memory;
  cr_expect_eq(oco_allocate(4, 8, &memory, &err), OCO_ERR_INPUT);
  cr_expect_eq(oco_memory_fill(&memory, "12345678", 8, SIZE_MAX / 4, &err), OCO_ERR_INPUT);
  oco_free(NULL);
}

static void cycle(oco_space space, size_t bytes, int times) {
  for (int i = 0; i < times; i++) {
    void *memory;
    if (oco_allocate(space, bytes, &memory, &err) != OCO_OK) cr_assert_fail("%s", err.message);
    oco_free(memory);
  }
}

Test(memory, the_host_leaks_nothing_in_1000_cycles) {
  cycle(OCO_HOST, 10000, 20);
  const size_t before = mallinfo2().uordblks;
  cycle(OCO_HOST, 10000, 1000);
  cr_expect_lt(mallinfo2().uordblks, before + 8000);
  const oco_memory_usage usage = usage_of(OCO_HOST);
  cr_expect(usage.own == 0 && usage.own_peak == 10000);
}

Test(memory, the_gpu_leaks_nothing_in_1000_cycles) {
  require_gpu();
  // Other programs may use the GPU meanwhile, so ask after each address instead of the free memory.
  for (int i = 0; i < 1000; i++) {
    void *memory;
    REQUIRE_OK(oco_allocate(OCO_PINNED + i % 3, 4096, &memory, &err));
    oco_free(memory);
    cr_assert_eq(oco_space_of(memory), OCO_HOST, "cycle %d", i);
  }
  for (oco_space space = OCO_PINNED; space <= OCO_MANAGED; space++) {
    const oco_memory_usage usage = usage_of(space);
    cr_expect(usage.own == 0 && usage.own_peak == 4096 && usage.used <= usage.total && usage.total > 0);
  }
}

MPI_TEST(memory, the_report_gives_the_maximum_over_ranks, 3) {
  int rank, ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  cycle(OCO_HOST, rank == 0 ? 50000 : 1, 1);
  void *memory;
  REQUIRE_OK(oco_allocate(OCO_HOST, 1000 * (rank + 1), &memory, &err));
  const oco_memory_usage usage = usage_of(OCO_HOST);
  cr_expect(on_all_ranks(usage.own == 1000U * ranks && usage.own_peak == 50000 && usage.used > 0 &&
                         usage.used < usage.total));
  oco_free(memory);
}
