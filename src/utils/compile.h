// The one service that compiles text at run time, and caches the result.
#pragma once
#include <ocotillo/status.h>

/// CUDA C++, in which unmarked functions are device functions. It may include any embedded header.
typedef struct {
  const char *name; ///< what the compiler's messages call it
  const char *text;
} oco_source;

/// A file built into the library, under the name that #include lines use.
typedef struct {
  const char *name, *text;
} oco_embedded_file;
extern const oco_embedded_file oco_embedded_files[];
extern const int oco_embedded_count;

/// Compiles for sm_`architecture`, with no need of a GPU. The caller frees `*image`.
oco_status oco_compile_gpu(oco_source source, int architecture, void **image, size_t *bytes, oco_error *err);
