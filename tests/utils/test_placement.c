// The choice of backend, GPU and threads.
#include "support/scratch.h"
#include "support/support.h"
#include "utils/devices.h"
#include "utils/gpu.h"
#include "utils/host.h"
#include "utils/placement.h"
#include <math.h>
#include <omp.h>
#include <string.h>

static oco_error err;
static oco_backend chosen;

enum { MOST_RANKS = 24, GPUS = 8 };

/// Lets ranks choose in turn, of which each sees `width` of a node's GPUs from number `rank * shift`. Counts their
/// ranks.
static void load_gpus(int gpus, int width, int shift, int ranks, int load[GPUS]) {
  oco_gpu_uuid taken[MOST_RANKS], visible[GPUS] = {0};
  for (int rank = 0; rank < ranks; rank++) {
    for (int i = 0; i < width; i++) visible[i].bytes[15] = (rank * shift + i) % gpus;
    const int device = oco_choose_device(visible, width, taken, rank);
    if (device < 0 || device >= width) cr_assert_fail("GPU %d of %d", device, width);
    if (shift == 0 && device != rank % gpus) cr_assert_fail("rank %d takes GPU %d of %d", rank, device, gpus);
    taken[rank] = visible[device];
    load[taken[rank].bytes[15]]++;
  }
}

Test(placement, a_node_loads_its_gpus_evenly_however_they_are_bound) {
  for (int gpus = 1; gpus <= GPUS; gpus++)
    for (int width = 1; width <= gpus; width++)
      for (int ranks = 1; gpus % width == 0 && ranks <= MOST_RANKS; ranks++) {
        int load[GPUS] = {0};
        load_gpus(gpus, width, width % gpus, ranks, load);
        for (int gpu = 0; gpu < gpus; gpu++)
          if (fabs(load[gpu] - (double)ranks / gpus) >= 1)
            cr_assert_fail("%d of %d ranks on one of %d GPUs, in groups of %d", load[gpu], ranks, gpus, width);
      }
}

/// The threads of `ranks` ranks, each bound to one of the groups of `width` cores in turn.
static int threads_in_all(int cores, int width, int ranks) {
  int claims[64] = {0}, threads = 0;
  for (int i = 0; i < ranks * width; i++) claims[i % cores]++;
  for (int rank = 0; rank < ranks; rank++) {
    int mine[64] = {0};
    for (int i = 0; i < width; i++) mine[(rank * width + i) % cores] = 1;
    threads += oco_choose_threads(mine, claims, 64);
  }
  return threads;
}

Test(placement, threads_fill_the_cores_and_never_overfill_them) {
  const int widths[] = {1, 6, 24, 48}; // bound to a core, a cache, a socket, and nothing
  for (int w = 0; w < 4; w++)
    for (int ranks = 1; ranks <= 60; ranks++) {
      const int threads = threads_in_all(48, widths[w], ranks);
      cr_expect(threads >= ranks && threads <= fmax(48, ranks), "%d ranks on %d cores each", ranks, widths[w]);
      if (48 % ranks == 0 && ranks * widths[w] % 48 == 0) cr_expect_eq(threads, 48);
    }
}

Test(placement, the_tightest_control_group_counts, .init = enter_scratch, .fini = remove_scratch) {
  write_text("new", "0::/job/step\n");
  write_text("groups/cpu.max", "max 100000\n");
  write_text("groups/job/cpu.max", "250000 100000\n");
  write_text("groups/job/memory.max", "1000\n");
  write_text("groups/job/memory.stat", "anon_thp 1\nanon 700\nfile 250\n");
  write_text("groups/job/step/memory.max", "max\n");
  oco_host_limits limits = oco_host_limits_in("new", "groups");
  cr_expect(limits.cores == 2.5 && limits.total_bytes == 1000 && limits.free_bytes == 300);

  write_text("old", "5:memory:/not/mounted\n4:cpu,cpuacct:/a\n3:pids:/job\nnonsense\n");
  write_text("groups/memory/memory.limit_in_bytes", "500\n");
  write_text("groups/memory/memory.stat", "rss 1\ntotal_rss 100\n");
  write_text("groups/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  write_text("groups/cpu,cpuacct/a/cpu.cfs_quota_us", "400\n");
  write_text("groups/cpu,cpuacct/a/cpu.cfs_period_us", "100\n");
  limits = oco_host_limits_in("old", "groups");
  cr_expect(limits.cores == 4 && limits.total_bytes == 500 && limits.free_bytes == 400);

  limits = oco_host_limits_in("absent", "groups");
  cr_expect(isinf(limits.cores) && isinf(limits.total_bytes) && isinf(limits.free_bytes));
}

MPI_TEST(placement, ranks_share_the_cores_unless_the_user_has_chosen, 1, 3) {
  unsetenv("OMP_NUM_THREADS");
  int ranks;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int cores = omp_get_num_procs();
  omp_set_num_threads(cores + 1);
  REQUIRE_OK(oco_backend_select(MPI_COMM_WORLD, OCO_BACKEND_CPU, &chosen, &err));
  cr_expect_eq(oco_placement_of_rank().threads, cores + 1);

  omp_set_num_threads(cores);
  REQUIRE_OK(oco_backend_select(MPI_COMM_WORLD, OCO_BACKEND_CPU, &chosen, &err));
  const oco_placement mine = oco_placement_of_rank();
  int threads = mine.threads;
  MPI_Allreduce(MPI_IN_PLACE, &threads, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  cr_expect_leq(threads, fmax(ranks, sysconf(_SC_NPROCESSORS_ONLN)));
  cr_expect(chosen == OCO_BACKEND_CPU && mine.device == -1 && mine.ranks_on_node == ranks && !oco_gpu_in_use());
  if (ranks == 1) cr_expect_eq(threads, oco_cpu_describe().processors);
}

MPI_TEST(placement, ranks_that_ask_for_different_backends_are_refused, 2) {
  int rank, ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const oco_status status =
      oco_backend_select(MPI_COMM_WORLD, rank == 1 ? OCO_BACKEND_GPU : OCO_BACKEND_CPU, &chosen, &err);
  cr_expect(on_all_ranks(status == (ranks > 1 ? OCO_ERR_INPUT : OCO_OK)));
  cr_expect_eq(oco_backend_select(MPI_COMM_WORLD, 3, &chosen, &err), OCO_ERR_INPUT);
}

Test(placement, with_no_gpu_auto_takes_the_cpu_and_gpu_fails, .init = start_mpi, .fini = end_mpi) {
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  REQUIRE_OK(oco_backend_select(MPI_COMM_WORLD, OCO_BACKEND_AUTO, &chosen, &err));
  cr_expect_eq(chosen, OCO_BACKEND_CPU);
  cr_expect_eq(oco_backend_select(MPI_COMM_WORLD, OCO_BACKEND_GPU, &chosen, &err), OCO_ERR_DEVICE);
  cr_expect(strstr(err.message, "no GPU"), "%s", err.message);
  cr_expect_eq(oco_device_select(0, &err), OCO_ERR_DEVICE);
}

MPI_TEST(placement, ranks_learn_how_many_share_their_gpu, 1, 3) {
  require_gpu();
  int rank, ranks, devices, sharers = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  REQUIRE_OK(oco_gpu_count(&devices, &err));
  for (int other = rank % devices; other < ranks; other += devices) sharers++;
  const oco_placement mine = oco_placement_of_rank();
  cr_expect(mine.device == rank % devices && mine.ranks_on_gpu == sharers &&
            mine.most_on_any_gpu == (ranks - 1) / devices + 1);

  oco_device_info info;
  REQUIRE_OK(oco_gpu_describe(mine.device, &info, &err));
  cr_expect(*info.name && info.architecture == oco_gpu_traits_of_device().architecture && info.driver >= 12000);
  cr_expect(info.free_bytes > 0 && info.free_bytes <= info.total_bytes);
  cr_expect_eq(oco_gpu_describe(devices, &info, &err), OCO_ERR_INPUT);
  cr_expect_eq(oco_device_select(mine.device + 1, &err), OCO_ERR_INPUT);
  cr_expect(oco_stream() && oco_synchronize(&err) == OCO_OK);
}

Test(placement, the_clock_counts_seconds) {
  const double start = oco_wall_time();
  usleep(20000);
  const double passed = oco_wall_time() - start;
  cr_expect(passed >= 0.02 && passed < 15, "%g", passed);
}
