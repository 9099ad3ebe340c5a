#pragma once
#include <ocotillo/memory.h>

/// As oco_memory_set, for memory in a known space. On the host it does not wait for the library's stream.
oco_status oco_memory_set_now(oco_space space, void *memory, unsigned char byte, size_t bytes, oco_error *err);
