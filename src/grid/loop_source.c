// Writes the text of a loop's GPU kernel.
#include "grid/loop.h"
#include "utils/compile.h"
#include <stdio.h>
#include <stdlib.h>

/// Makes the compiler's messages name the place where the passage was written.
static bool put_place(FILE *out, const oco_passage *passage) {
  char *directive = oco_line_directive(passage->file, passage->line);
  const bool written = directive && fputs(directive, out) >= 0;
  free(directive);
  return written;
}

static const char *access_of(oco_role role) { return oco_role_writes(role) ? "out" : "in"; }

static void put_body(FILE *out, const oco_loop *loop) {
  (void)fputs("static __forceinline__ void oco_body(const int64_t i, const int64_t j, const int64_t k, "
              "const oco_site at",
              out);
  for (const oco_loop_argument *a = loop->arguments; a < loop->arguments + loop->count; a++)
    if (oco_role_is_view(a->role))
      (void)fprintf(out, ", const oco_%s_%s %s", access_of(a->role), a->type_name, a->name);
    else if (a->role != OCO_ROLE_TEXT)
      (void)fprintf(out, ", %s %sconst %s", a->type_name, oco_role_reduces(a->role) ? "*" : "", a->name);
  (void)fprintf(out, ") { %s }\n", loop->body.text);
}

/// A view's pointer is a parameter of its own, since only there does the compiler heed __restrict__. With it, loads
/// move ahead of stores, and those from read-only views go through the non-coherent cache. Asking for
/// only two resident blocks frees the compiler to spend registers on issuing a stencil's loads all at once.
static void put_signature(FILE *out, const oco_loop *loop, oco_loop_form form) {
  (void)fputs("extern \"C\" __global__ void __launch_bounds__(OCO_LOOP_THREADS, 2) "
              "oco_loop_kernel(const oco_loop_launch oco_launch",
              out);
  for (int n = 0; n < loop->count; n++) {
    const oco_loop_argument *a = &loop->arguments[n];
    if (oco_role_is_view(a->role))
      (void)fprintf(out, ", %s%s *%s oco_data%d, const oco_layout oco_layout%d",
                    oco_role_writes(a->role) ? "" : "const ", a->type_name,
                    form.apart && !loop->checked ? "__restrict__" : "", n, n);
    else if (a->role == OCO_ROLE_VALUE)
      (void)fprintf(out, ", %s const oco_value%d", a->type_name, n);
  }
  (void)fputs(") ", out);
}

/// Writes `format` for each reduction. Its first argument is the reduction's number, and its second the role.
static void put_for_reductions(FILE *out, const oco_loop *loop, const char *format) {
  for (int n = 0; n < loop->count; n++)
    if (oco_role_reduces(loop->arguments[n].role)) (void)fprintf(out, format, n, loop->arguments[n].role);
}

static void put_call(FILE *out, const oco_loop *loop, oco_loop_form form) {
  (void)fputs("oco_body(i, j, k, oco_frame_site(oco_launch.frame, i, j, k)", out);
  for (int n = 0; n < loop->count; n++) {
    const oco_loop_argument *a = &loop->arguments[n];
    if (oco_role_is_view(a->role))
      (void)fprintf(out, ", oco_%s_%s{oco_data%d, oco_layout_known(oco_layout%d, %d)}", access_of(a->role),
                    a->type_name, n, n, form.unit);
    else if (a->role != OCO_ROLE_TEXT)
      (void)fprintf(out, ", %s%d", a->role == OCO_ROLE_VALUE ? "oco_value" : "&oco_term", n);
  }
  (void)fputs("); ", out);
}

static void put_statements(FILE *out, const oco_loop *loop, oco_loop_form form) {
  (void)fputs("{ ", out);
  put_for_reductions(out, loop, "oco_reducer<oco_role(%2$d), %1$d> oco_part%1$d; ");
  (void)fprintf(out, "oco_sweep<%d, %d>(oco_launch.box, [&](int64_t i, int64_t j, int64_t k) { ", form.dimensions,
                form.striding);
  put_for_reductions(out, loop, "double oco_term%1$d = oco_identity(oco_role(%2$d)); ");
  put_call(out, loop, form);
  put_for_reductions(out, loop, "oco_part%1$d.add(oco_term%1$d); ");
  (void)fputs("}); ", out);
  put_for_reductions(out, loop, "oco_part%1$d.finish(oco_launch); ");
  (void)fputs("}\n", out);
}

char *oco_loop_source(const oco_loop *loop, oco_loop_form form, const oco_operand *operands) {
  char *text = NULL;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  if (!out) return NULL;

  bool whole = fprintf(out, "%s#include \"grid/loop_kernel.cuh\"\n", loop->checked ? "#define OCO_CHECKED\n" : "") >= 0;
  for (int n = 0; n < loop->count; n++)
    if (loop->arguments[n].role == OCO_ROLE_TEXT) {
      const oco_passage *shared = operands[n].data;
      whole &= put_place(out, shared) && fprintf(out, "%s\n", shared->text) >= 0;
    }
  whole &= put_place(out, &loop->body);
  put_body(out, loop);
  whole &= put_place(out, &loop->body);
  put_signature(out, loop, form);
  put_statements(out, loop, form);

  whole &= !ferror(out);
  if (fclose(out) == 0 && whole) return text;
  free(text);
  return NULL;
}
