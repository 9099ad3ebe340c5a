// A folder of the test's own, which is its working folder and holds its cache.
#pragma once
#include "support/support.h"
#include "utils/files.h"
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char scratch[] = "/tmp/ocotillo-test-XXXXXX";

static inline void enter_scratch(void) {
  cr_assert(mkdtemp(scratch) && chdir(scratch) == 0);
  setenv("OCOTILLO_CACHE", "cache", 1);
}

static inline void leave_scratch(void) { oco_remove_tree(scratch); }

static inline void write_text(const char *path, const char *text) {
  char parent[PATH_MAX];
  snprintf(parent, sizeof parent, "%s", path);
  FILE *file = oco_make_folders(dirname(parent), 0700) ? fopen(path, "w") : NULL;
  cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0, "%s", path);
}
