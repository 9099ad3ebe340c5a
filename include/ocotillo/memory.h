// Memory on the host and on the GPU.
#pragma once
#include <ocotillo/status.h>
#include <ocotillo/view.h>

/// Allocates `bytes` zeroed bytes in `space`. On failure `*out` is NULL. Finished on return.
OCO_API oco_status oco_allocate(oco_space space, size_t bytes, void **out, oco_error *err);

/// Frees what oco_allocate gave. Accepts NULL.
OCO_API void oco_free(void *memory);

/// Copies between any two spaces, after the work queued on the library's stream. Finished on return.
OCO_API oco_status oco_copy(void *to, const void *from, size_t bytes, oco_error *err);

/// Copies between two views of equal extents, in any layouts and spaces. Finished on return.
OCO_API oco_status oco_view_copy(oco_view to, oco_view from, oco_error *err);
