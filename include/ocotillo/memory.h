// Memory on the host and on the GPU.
#pragma once
#include <ocotillo/status.h>
#include <ocotillo/view.h>

/// Allocates `bytes` zeroed bytes in `space`. On failure `*out` is NULL. Finished on return.
/// Host memory is aligned to 64 bytes; from 2 MB on, to 2 MB, and each OpenMP thread first touches its share.
/// Where no GPU is in use (see oco_backend_select), pinned and managed memory are host memory.
OCO_API oco_status oco_allocate(oco_space space, size_t bytes, void **out, oco_error *err);

/// Frees what oco_allocate gave. Accepts NULL. For all but OCO_HOST, it first waits for the GPU.
OCO_API void oco_free(void *memory);

/// The space of any address, whoever allocated it. OCO_HOST where no GPU is in use.
OCO_API oco_space oco_space_of(const void *memory);

/// Sets each of `bytes` bytes, in any space, after the work queued on the library's stream. Finished on return.
OCO_API oco_status oco_memory_set(void *memory, unsigned char byte, size_t bytes, oco_error *err);

/// As oco_memory_set, but stores `count` copies of the `size` bytes at `value`.
OCO_API oco_status oco_memory_fill(void *memory, const void *value, size_t size, size_t count, oco_error *err);

/// Bytes in one space. Each member is the maximum over ranks.
typedef struct {
  size_t own, own_peak; ///< held through oco_allocate: now, and at most so far
  size_t used, total;   ///< by all programs, on the rank's GPU (device, managed) or on its node (host, pinned)
} oco_memory_usage;

/// Collective.
OCO_API oco_status oco_memory_report(MPI_Comm comm, oco_space space, oco_memory_usage *out, oco_error *err);

/// Copies between any two spaces, after the work queued on the library's stream. Finished on return.
OCO_API oco_status oco_copy(void *to, const void *from, size_t bytes, oco_error *err);

/// Copies between two views of equal extents, in any layouts and spaces, which share no element. Converts between
/// double and float; other types must be equal. Follows the work queued on the stream, and is finished on return.
OCO_API oco_status oco_view_copy(oco_view to, oco_view from, oco_error *err);
