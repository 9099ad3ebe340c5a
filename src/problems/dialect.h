// A problem file as the GPU's compiler must have it.
#pragma once
#include <ocotillo/problem.h>
#include <stdio.h>

/// Writes `code`, which is C, as C++17 that means the same, line for line. It needs problems/dialect.cuh.
void oco_write_as_cxx(FILE *out, const char *code);

/// Writes an #undef for each name in `code` that a kernel may have defined as a macro.
void oco_write_undefs(FILE *out, const char *code);
