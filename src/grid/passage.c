#include "grid/passage.h"
#include "utils/compile.h"
#include "utils/rewrite.h"

static const char *namespace_of(const oco_passage *body) { return body->cxx ? "oco_own" : "oco_dialect::oco_own"; }

void oco_passages_open(FILE *out, const oco_passage *body) {
  fprintf(out, "#include \"utils/rewrite.cuh\"\nnamespace %s {\n", namespace_of(body));
}

void oco_passages_close(FILE *out, const oco_passage *body) {
  fprintf(out, "\n}\nnamespace oco_user = %s;", namespace_of(body));
}

void oco_passage_mark(FILE *out, const oco_passage *passage) {
  fputc('\n', out);
  oco_write_line_mark(out, passage->file, passage->line);
}

static void write_text(FILE *out, const oco_passage *passage, const char *text, bool in_function) {
  if (passage->cxx)
    fputs(text, out);
  else
    oco_write_as_cxx(out, text, in_function);
}

void oco_passage_write(FILE *out, const oco_passage *body, const char *text) { write_text(out, body, text, true); }

void oco_passage_declare(FILE *out, const oco_passage *passage) {
  oco_passage_mark(out, passage);
  write_text(out, passage, passage->text, false);
}
