// The two kernels of a step. The lines before this file's choose the scheme and the tiles.
#pragma once
#if MHD
#include "kernels/gpu/mhd_sweep.cuh"
#else
#include "kernels/gpu/hydro_sweep.cuh"
#endif

extern "C" __global__ void __launch_bounds__(Block<false>::threads, Block<false>::tile().blocks)
    oco_predict(const __grid_constant__ oco_step step, const oco_span span) {
  if (!step.tick->halted) sweep<false>(&step, span);
}

extern "C" __global__ void __launch_bounds__(Block<true>::threads, Block<true>::tile().blocks)
    oco_correct(const __grid_constant__ oco_step step, const oco_span span) {
  if (!step.tick->halted) sweep<true>(&step, span);
}
