// Finding a text file, and handing it to all ranks.
#include "problems/files.h"
#include "utils/compiled.h"
#include "utils/files.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_BYTES = 1 << 28 };

static char *locate(oco_folders folders, const char *name) {
  for (; *folders && name[0] != '/'; folders++) {
    char *path;
    if (asprintf(&path, "%s/%s", **folders ? *folders : ".", name) < 0) return NULL;
    if (access(path, F_OK) == 0) return path;
    free(path);
  }
  return strdup(name);
}

/// Returns what is wrong, or NULL.
static const char *read_text(int file, char **text) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  struct stat about;
  if (fstat(file, &about) != 0) return strerror(errno);
  if (!S_ISREG(about.st_mode)) return "it is not a regular file";
  if (about.st_size > MOST_BYTES) return "it is longer than 256 MiB";
  size_t bytes;
  if (!(*text = oco_read_all(file, &bytes))) return strerror(errno);
  if (strlen(*text) != bytes) return "it is not plain text";
  if (strncmp(*text, byte_order_mark, 3) == 0) memmove(*text, *text + 3, bytes - 2);
  return NULL;
}

oco_status oco_text_find(oco_folders folders, const char *name, const char *what, char **text, char **path,
                         oco_error *err) {
  *text = NULL;
  if (!(*path = locate(folders, name))) return oco_fail(err, OCO_ERR_MEMORY, "no memory to read '%s'", name);
  const int file = open(*path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // a pipe would wait for its writer
  if (file < 0 && errno == ENOENT && name[0] != '/')
    return oco_fail(err, OCO_ERR_IO, "cannot find the %s '%s' beside the input file or in the working folder", what,
                    name);
  const char *fault = file < 0 ? strerror(errno) : read_text(file, text);
  if (file >= 0) close(file);
  return fault ? oco_fail(err, OCO_ERR_IO, "cannot read the %s '%s': %s", what, *path, fault) : OCO_OK;
}

oco_status oco_text_share(MPI_Comm comm, oco_status status, char **text, oco_error *err) {
  oco_blob blob = {*text, *text ? strlen(*text) + 1 : 0};
  status = oco_blob_share(comm, status, &blob, err);
  *text = blob.data;
  return status;
}
