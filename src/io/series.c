#include "io/series.h"
#include "io/header.h"
#include "io/paths.h"
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/// Skips a repeat of the last path, which a marker and its first part both lead to.
static oco_status append(oco_series *series, const char *path, oco_error *err) {
  if (series->count && strcmp(series->paths[series->count - 1], path) == 0) return OCO_OK;
  char **paths = reallocarray(series->paths, series->count + 1, sizeof *paths);
  if (paths) series->paths = paths;
  if (!paths || !(paths[series->count] = strdup(path)))
    return oco_fail(err, OCO_ERR_MEMORY, "no memory to list '%s'", path);
  series->count++;
  return OCO_OK;
}

/// Whether the part is Ocotillo's, which writes N.h5 too.
static bool expects_marker(const char *part) {
  oco_header header = {0};
  oco_header_read(part, false, &header, NULL);
  const bool own = oco_attributes_have(&header.attributes, "format_version");
  oco_header_free(&header);
  return own;
}

static oco_status add_entry(oco_series *series, const char *folder, const char *name, bool unmarked, oco_error *err) {
  const int digits = (int)strspn(name, "0123456789");
  const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/", *rest = name + digits;
  if (!digits || (*rest && strcmp(rest, ".h5") != 0 && strcmp(rest, ".h5.0") != 0)) return OCO_OK;
  const oco_path path = *rest ? oco_path_of("%s%s%.*s.h5", folder, slash, digits, name)
                              : oco_path_of("%s%s%s/%s.h5", folder, slash, name, name);
  const oco_path first = oco_path_of_part(path.text, 0);
  const bool wanted =
      access(path.text, F_OK) == 0 || (access(first.text, F_OK) == 0 && (unmarked || !expects_marker(first.text)));
  return wanted ? append(series, path.text, err) : OCO_OK;
}

oco_status oco_series_add(oco_series *series, const char *path, oco_error *err) {
  struct dirent **entries;
  const int count = scandir(path, &entries, NULL, versionsort), before = series->count;
  if (count < 0 && (errno == ENOTDIR || errno == ENOENT)) return append(series, path, err);
  if (count < 0) return oco_fail(err, OCO_ERR_IO, "cannot read '%s': %s", path, strerror(errno));
  oco_status status = OCO_OK;
  for (int unmarked = 0; unmarked < 2 && series->count == before; unmarked++)
    for (int i = 0; i < count && status == OCO_OK; i++)
      status = add_entry(series, path, entries[i]->d_name, unmarked, err);
  for (int i = 0; i < count; i++) free(entries[i]);
  free(entries);
  if (status == OCO_OK && series->count == before)
    return oco_fail(err, OCO_ERR_INPUT, "the folder '%s' holds no snapshot", path);
  return status;
}

void oco_series_free(oco_series *series) {
  for (int i = 0; i < series->count; i++) free(series->paths[i]);
  free(series->paths);
  *series = (oco_series){0};
}
