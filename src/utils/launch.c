// Launch sizes from a kernel's occupancy.
#include "utils/driver.h"
#include <ocotillo/launch.h>

oco_status oco_kernel_residency(oco_kernel kernel, int threads, unsigned shared, int *blocks, oco_error *err) {
  return OCO_GPU_CALL("find a kernel's occupancy", err,
                      cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared));
}

oco_status oco_launch_size_of(oco_kernel kernel, size_t shared, int64_t count, oco_launch_size *out, oco_error *err) {
  if (!kernel) return oco_fail(err, OCO_ERR_INPUT, "a launch size needs a kernel, not NULL");
  if (count < OCO_ANY_COUNT) return oco_fail(err, OCO_ERR_INPUT, "a launch cannot cover %ld elements", count);
  int blocks = 0, threads = 0;
  const oco_status status = OCO_GPU_CALL("find a kernel's occupancy", err,
                                         cuOccupancyMaxPotentialBlockSize(&blocks, &threads, kernel, NULL, shared, 0));
  if (status != OCO_OK) return status;
  if (threads == 0)
    return oco_fail(err, OCO_ERR_INPUT, "no block of this kernel fits the GPU with %zu bytes of shared memory", shared);

  if (count != OCO_ANY_COUNT && count < (int64_t)blocks * threads) blocks = count ? (count - 1) / threads + 1 : 1;
  *out = (oco_launch_size){blocks, threads};
  return OCO_OK;
}
