// The text that gives a problem's hooks to the GPU's kernels.
#include "problems/dialect.h"
#include "problems/parts.h"
#include <stdlib.h>

/// Each file has a namespace, in which its names hide those of the kernels.
static void write_file(FILE *out, const char *space, const char *code) {
  oco_write_undefs(out, code);
  fprintf(out, "namespace oco_dialect::%s {\n", space);
  oco_write_as_cxx(out, code);
  fputs("#line 1 \"hooks\"\n}\n", out);
}

static void forward(FILE *out, const char *space, const char *hook) {
  fprintf(out, "OCO_FORWARD_%s(%s)\n", hook, space);
}

static bool write_builtin(FILE *out, const oco_builtin *builtin, const char *hook) {
  if (!builtin) return true;
  char *code = oco_builtin_code(builtin->source), space[32];
  if (!code) return false;
  snprintf(space, sizeof space, "oco_for_%s", hook);
  write_file(out, space, code);
  forward(out, space, hook);
  free(code);
  return true;
}

static void write_own(FILE *out, const oco_problem *problem) {
  const struct oco_problem_parts *parts = problem->parts;
  const struct {
    const char *name;
    bool own;
  } hooks[] = {{"boundary", problem->boundary && !parts->boundary},
               {"gravity", problem->gravity && !parts->gravity},
               {"update", problem->update},
               {"longest_step", problem->longest_step},
               {"measure", problem->measure}};
  bool written = false;
  for (size_t i = 0; i < sizeof hooks / sizeof *hooks; i++) {
    if (!hooks[i].own) continue;
    if (!written) write_file(out, "oco_own", parts->text.code);
    written = true;
    forward(out, "oco_own", hooks[i].name);
  }
}

oco_status oco_problem_write_device_text(oco_problem *problem, oco_error *err) {
  size_t bytes;
  FILE *out = open_memstream(&problem->device_text, &bytes);
  bool whole = out;
  if (out) {
    // A problem that only sets the start adds nothing, and so shares its compiled kernels with all others.
    if (problem->boundary || problem->gravity || problem->update || problem->longest_step || problem->measure)
      fputs("\n#include \"problems/dialect.cuh\"\n", out);
    whole = write_builtin(out, problem->parts->boundary, "boundary") &&
            write_builtin(out, problem->parts->gravity, "gravity");
    write_own(out, problem); // last, so that its macros reach no other file
    whole &= fclose(out) == 0;
  }
  return whole ? OCO_OK : oco_fail(err, OCO_ERR_MEMORY, "no memory for the problem's text");
}
