// A user's C as the GPU's compiler must have it.
#pragma once
#include <stdbool.h>
#include <stdio.h>

/// Writes `code`, which is C, as C++17 that means the same, line for line. It needs utils/rewrite.cuh.
void oco_write_as_cxx(FILE *out, const char *code, bool in_function);
