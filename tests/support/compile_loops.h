// Loops that are defined after this header are not run when they are called, but compiled for a GPU, which needs none.
#pragma once
#include "grid/loop.h"
#include "support/support.h"
#include "utils/compile.h"
#include <stdlib.h>

static int architecture;
static oco_loop_form form;

static inline oco_status compile(oco_loop *loop, const oco_range *range, void *const *passed, oco_error *err) {
  (void)range;
  if (oco_gpu_compiler_find(err) != OCO_OK) cr_skip_test("needs NVRTC");
  oco_operand operands[loop->count];
  // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the loop passes as many as it counts
  for (int n = 0; n < loop->count; n++) operands[n].data = passed[n];
  char *text = oco_loop_source(loop, form, operands);
  void *image = NULL;
  size_t bytes;
  const oco_status status = oco_compile_gpu((oco_source){loop->name, text}, architecture, &image, &bytes, err);
  free(image), free(text);
  return status;
}

#define oco_loop_run compile
