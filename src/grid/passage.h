// Text from a user's program, as it goes into a kernel's: in a namespace, where its names hide CUDA's.
#pragma once
#include <ocotillo/loop.h>
#include <stdio.h>

/// Opens that namespace, for passages in the language of `body`.
void oco_passages_open(FILE *out, const oco_passage *body);

/// Closes it, and gives it the name `oco_user`.
void oco_passages_close(FILE *out, const oco_passage *body);

/// Starts a line that the compiler's messages put where the passage was written.
void oco_passage_mark(FILE *out, const oco_passage *passage);

/// Writes `text`, which is the body's own or a name from the same file.
void oco_passage_write(FILE *out, const oco_passage *body, const char *text);

/// Writes a passage of declarations, with its mark.
void oco_passage_declare(FILE *out, const oco_passage *passage);
