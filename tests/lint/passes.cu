// Asks for the kernel of every pass, as a run asks for those that it needs.
#include "kernels/passes/gpu.cuh"

#undef KERNEL
#define KERNEL(name) __global__ void linted_##name
OCO_PASSES(PASS_KERNEL)
