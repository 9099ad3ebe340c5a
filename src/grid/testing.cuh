// The kernel that runs a test's body, which follows this text.
#pragma once
#include "utils/system.cuh"
#include <ocotillo/testing_body.h>

static __device__ void oco_test_body(oco_test_thread here);

template <class Index> __device__ oco_level oco_test_level(Index index, dim3 extent) {
  return oco_level_of_({index.x, index.y, index.z}, {extent.x, extent.y, extent.z});
}

extern "C" __global__ void __launch_bounds__(1024) oco_test_kernel(oco_test_record *record) {
#if __CUDA_ARCH__ >= 900
  const oco_level cluster = oco_test_level(__clusterIdx(), __clusterGridDimInClusters());
  const oco_level block = oco_test_level(__clusterRelativeBlockIdx(), __clusterDim());
#else
  const oco_level cluster = oco_test_level(blockIdx, gridDim), block = oco_level_of_({0, 0, 0}, {1, 1, 1});
#endif
  oco_test_body(oco_test_thread_of_(cluster, block, oco_test_level(threadIdx, blockDim), true, record));
}
