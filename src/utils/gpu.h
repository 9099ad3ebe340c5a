// This process's GPU: its kernels, and work queued on the library's stream.
#pragma once
#include "utils/compile.h"

typedef struct oco_module oco_module;
typedef struct CUfunc_st *oco_kernel;

typedef struct {
  int architecture; ///< 90 for sm_90
  int processors;
  int shared_per_block; ///< the most bytes that a kernel can ask for
  int shared_per_processor;
} oco_gpu_traits;

typedef struct {
  unsigned grid[3], block[3];
  unsigned shared; ///< dynamic shared memory, in bytes
} oco_gpu_shape;

/// Of the GPU that oco_backend_select chose.
oco_gpu_traits oco_gpu_traits_of_device(void);

/// Compiles on one rank for each architecture, or takes from the cache, and loads on all. Collective.
oco_status oco_module_create(MPI_Comm comm, oco_source source, oco_module **out, oco_error *err);
void oco_module_destroy(oco_module *module);

/// Finds an extern "C" kernel, and allows it `shared` bytes of dynamic shared memory.
oco_status oco_module_kernel(oco_module *module, const char *name, unsigned shared, oco_kernel *out, oco_error *err);

/// How many blocks of this kernel fit one multiprocessor at once.
oco_status oco_kernel_residency(oco_kernel kernel, int threads, unsigned shared, int *blocks, oco_error *err);

/// These queue their work and return.
oco_status oco_gpu_launch(oco_kernel kernel, oco_gpu_shape shape, void **arguments, oco_error *err);
oco_status oco_gpu_copy_async(void *to, const void *from, size_t bytes, oco_error *err);
oco_status oco_gpu_zero_async(void *memory, size_t bytes, oco_error *err);
