// Compiles for the host by running the system's C compiler, with no shell, in a scratch folder.
#include "utils/compiled.h"
#include "utils/files.h"
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

// No -march: a login node may compile what another kind of node runs.
#define OPTIONS                                                                                                        \
  "-std=c17 -D_GNU_SOURCE -O2 -ffp-contract=off -fno-math-errno -Werror=implicit-function-declaration "                \
  "-Werror=incompatible-pointer-types -Werror=return-type -fPIC -shared -Wl,-Bsymbolic -Wl,--no-undefined "            \
  "-Iinclude -o code source.c -lm"

enum { MAX_WORDS = 64 };

/// Writes a text to folder/below/name.
static bool put(const char *folder, const char *below, const char *name, oco_source source) {
  char path[PATH_MAX], parent[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s/%s", folder, below, name);
  memcpy(parent, path, sizeof path);
  FILE *file = oco_make_folders(dirname(parent), S_IRWXU) ? fopen(path, "we") : NULL;
  if (!file) return false;
  oco_write_line_mark(file, source.name, 1);
  const bool written = fprintf(file, "%s\n", source.text) >= 0;
  return fclose(file) == 0 && written;
}

static oco_blob take(const char *folder, const char *name) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  oco_blob blob = {0};
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return blob;
  blob.data = oco_read_all(file, &blob.bytes);
  close(file);
  return blob;
}

static oco_status lay_out(const char *folder, oco_source source, oco_error *err) {
  bool written = put(folder, ".", "source.c", source);
  for (int i = 0; written && i < oco_embedded_count; i++)
    written = put(folder, "include", oco_embedded_files[i].name, oco_embedded_files[i]);
  return written ? OCO_OK : oco_fail(err, OCO_ERR_IO, "cannot write to '%s': %s", folder, strerror(errno));
}

/// Runs the words of `command` in `folder`, with their output in its file "log". Returns 0 or an errno.
static int run(const char *folder, char *command, int *outcome) {
  char *words[MAX_WORDS + 1] = {0}, *rest = command;
  for (int i = 0; i < MAX_WORDS && (words[i] = strtok_r(rest, " \t", &rest));) i++;
  if (!words[0]) return ENOENT;

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "log", O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t child;
  const int failure = posix_spawnp(&child, words[0], &actions, NULL, words, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure) return failure;
  // A caller that ignores SIGCHLD gets no outcome, but the wait still lasts until the child has ended.
  while (waitpid(child, outcome, 0) < 0 && errno == EINTR) continue;
  return 0;
}

static oco_status build(const char *folder, const char *name, oco_blob *out, oco_error *err) {
  const char *compiler = getenv("CC");
  if (!compiler || !*compiler) compiler = "cc";
  char *command;
  if (asprintf(&command, "%s " OPTIONS, compiler) < 0)
    return oco_fail(err, OCO_ERR_MEMORY, "no memory to compile '%s'", name);
  int outcome = 0;
  const int failure = run(folder, command, &outcome);
  free(command);
  if (failure)
    return oco_fail(err, OCO_ERR_COMPILE,
                    "cannot run the C compiler '%s' for '%s': %s. Name one in CC, or first run `ocotillo check` on a "
                    "node that has one and shares this one's cache",
                    compiler, name, strerror(failure));

  if (outcome == 0) *out = take(folder, "code");
  if (out->data) return OCO_OK;
  char *log = take(folder, "log").data;
  oco_fail(err, OCO_ERR_COMPILE, "%s cannot compile '%s':\n%s", compiler, name,
           log && *log ? log : "it gave no reason");
  free(log);
  return OCO_ERR_COMPILE;
}

static oco_status compile(oco_source source, const void *settings, oco_blob *out, oco_error *err) {
  (void)settings;
  const char *base = getenv("TMPDIR");
  if (!base || !*base) base = P_tmpdir;
  char folder[PATH_MAX / 2];
  snprintf(folder, sizeof folder, "%s/ocotillo-XXXXXX", base);
  if (!mkdtemp(folder))
    return oco_fail(err, OCO_ERR_IO, "cannot make a folder in '%s' (TMPDIR) to compile '%s': %s", base, source.name,
                    strerror(errno));
  oco_status status = lay_out(folder, source, err);
  if (status == OCO_OK) status = build(folder, source.name, out, err);
  oco_remove_tree(folder);
  return status;
}

oco_status oco_compile_host(oco_source source, oco_blob *out, oco_error *err) {
  // The compiler is no part of the target, so that a node without one finds the entry.
  struct utsname system;
  uname(&system);
  char target[sizeof system.machine + sizeof OPTIONS];
  snprintf(target, sizeof target, "%s " OPTIONS, system.machine);
  return oco_compile_cached(source, target, compile, NULL, out, err);
}
