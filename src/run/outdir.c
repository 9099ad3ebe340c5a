#include "run/outdir.h"
#include "io/header.h"
#include "products/snapshot.h"
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NUMBER "(0|[1-9][0-9]{0,17})"
#define FOLDER_PATTERN "^(checkpoint-)?" NUMBER "$"
#define FILE_PATTERN "^" NUMBER "(\\.float32|_slice|_proj|_rot_proj(_[0-9]+)?)?\\.h5(\\.[0-9]+)?(\\.tmp)?$"
enum { FOLDER_CHECKPOINT = 1, FOLDER_NUMBER };
enum { FILE_NUMBER = 1, FILE_KIND, FILE_RANK = 4, FILE_TEMPORARY, PATTERN_GROUPS };

/// A file whose name is one that a run gives.
typedef struct {
  const char *path;
  oco_saved of;
  bool finished;           ///< it has its final name
  bool marker, first_part; ///< of a full snapshot, and finished
} output_file;

/// Returns whether to remove the file.
typedef bool visitor(const output_file *file, void *context);

typedef struct {
  visitor *visit;
  void *context;
  bool flat;
  regex_t folders, files;
  oco_error *err;
} walk;

static bool is_to_go(const walk *w, const char *path, const char *name, int64_t step) {
  regmatch_t match[PATTERN_GROUPS];
  if (regexec(&w->files, name, PATTERN_GROUPS, match, 0) != 0) return false;
  output_file file = {path, {strtoll(name, NULL, 10), step}, .finished = match[FILE_TEMPORARY].rm_so < 0};
  const bool full = file.finished && match[FILE_KIND].rm_so < 0;
  file.marker = full && match[FILE_RANK].rm_so < 0;
  file.first_part = full && !file.marker && strcmp(name + match[FILE_RANK].rm_so, ".0") == 0;
  return w->visit(&file, w->context);
}

/// Visits the files whose paths start with `prefix`, which ends in a slash or in the start of a name. At the `top` it
/// goes into the folders of outputs and checkpoints. A folder goes with its last file.
// NOLINTNEXTLINE(misc-no-recursion): one level deep
static oco_status walk_prefix(const walk *w, const char *prefix, bool top, int64_t step) {
  const char *stem = oco_path_base(prefix);
  DIR *listing = opendir(oco_path_of("%.*s.", (int)(stem - prefix), prefix).text);
  if (!listing && (errno == ENOENT || errno == ENOTDIR)) return OCO_OK;
  if (!listing) return oco_fail(w->err, OCO_ERR_IO, "cannot list '%s': %s", prefix, strerror(errno));

  const oco_path folder = oco_path_of("%.*s", (int)strlen(prefix) - 1, prefix);
  struct stat about;
  const bool linked = !top && lstat(folder.text, &about) == 0 && S_ISLNK(about.st_mode);
  oco_status status = OCO_OK;
  bool removed = false;
  for (const struct dirent *entry; status == OCO_OK && !(linked && removed) && (entry = readdir(listing));) {
    if (strncmp(entry->d_name, stem, strlen(stem)) != 0) continue;
    const char *name = entry->d_name + strlen(stem);
    regmatch_t match[PATTERN_GROUPS];
    const bool descend = top && regexec(&w->folders, name, PATTERN_GROUPS, match, 0) == 0;
    const oco_path path = oco_path_of("%s%s%s", prefix, name, descend ? "/" : "");
    if (descend && match[FOLDER_CHECKPOINT].rm_so >= 0) {
      status = walk_prefix(w, path.text, false, strtoll(name + match[FOLDER_NUMBER].rm_so, NULL, 10));
    } else if (descend && !w->flat) {
      status = walk_prefix(w, path.text, false, -1);
    } else if ((!top || w->flat) && entry->d_type != DT_DIR && is_to_go(w, path.text, name, step)) {
      removed = unlink(linked ? folder.text : path.text) == 0;
      if (!removed) status = oco_fail(w->err, OCO_ERR_IO, "cannot remove '%s': %s", path.text, strerror(errno));
    }
  }
  closedir(listing);
  if (removed && !top) rmdir(folder.text); // stays if the user has put anything there
  return status;
}

static oco_status walk_outdir(const oco_config *config, visitor *visit, void *context, oco_error *err) {
  walk w = {.visit = visit, .context = context, .flat = config->flat_outdir, .err = err};
  const bool ready =
      regcomp(&w.folders, FOLDER_PATTERN, REG_EXTENDED) == 0 && regcomp(&w.files, FILE_PATTERN, REG_EXTENDED) == 0;
  const oco_status status = ready ? walk_prefix(&w, config->outdir, true, -1)
                                  : oco_fail(err, OCO_ERR_MEMORY, "no memory to list '%s'", config->outdir);
  regfree(&w.folders);
  regfree(&w.files);
  return status;
}

typedef enum { UNREADABLE, ABSENT, PRESENT } presence;

/// Every file of Ocotillo's has a `run_id`. One that has `parts` holds no data of its own.
static presence attribute_of(const output_file *file, const char *name) {
  oco_header header = {0};
  const bool readable = oco_header_read(file->path, false, &header, NULL) == OCO_OK;
  const bool present = oco_attributes_have(&header.attributes, name);
  oco_header_free(&header);
  return !readable ? UNREADABLE : present ? PRESENT : ABSENT;
}

static bool is_newer(oco_saved a, oco_saved b) { return a.number != b.number ? a.number > b.number : a.step > b.step; }

typedef struct {
  const char *start;
  oco_inventory *found;
} stocktaking;

/// A damaged marker counts as Ocotillo's, so that a resume names it.
static bool take_stock(const output_file *file, void *context) {
  const stocktaking *stock = context;
  oco_inventory *found = stock->found;
  found->occupied |= file->finished;
  if (!file->marker && !file->first_part) return false;
  if (stock->start &&
      oco_path_is_same_file(file->path, file->marker ? stock->start : oco_path_of_part(stock->start, 0).text))
    found->start = file->of;
  if (file->marker && is_newer(file->of, found->newest) && attribute_of(file, "run_id") != ABSENT)
    found->newest = file->of;
  if (found->newest.number < 0 && is_newer(file->of, found->foreign) && attribute_of(file, "run_id") != PRESENT)
    found->foreign = file->of;
  return false;
}

oco_status oco_outdir_survey(const oco_config *config, const char *start, oco_inventory *inventory, oco_error *err) {
  *inventory = (oco_inventory){.newest = {-1, -1}, .foreign = {-1, -1}, .start = {-1, -1}};
  return walk_outdir(config, take_stock, &(stocktaking){start, inventory}, err);
}

oco_status oco_outdir_check_writable(const oco_config *config, oco_error *err) {
  const oco_path folder = oco_path_of("%s/.", oco_path_nearest_folder(config->outdir).text);
  return access(folder.text, W_OK | X_OK) == 0 ? OCO_OK : oco_path_fail_to_write(config->outdir, err);
}

oco_path oco_saved_path(const oco_config *config, oco_saved saved) {
  if (saved.step < 0) return oco_product_path(config->outdir, config->flat_outdir, saved.number, "");
  return oco_path_of("%scheckpoint-%" PRId64 "/%" PRId64 ".h5", config->outdir, saved.step, saved.number);
}

/// The files to remove: drafts, outputs from `first_number` on, and the checkpoints outside a range of steps.
typedef struct {
  int64_t first_number, kept_steps[2];
  bool markers_only;
} selection;

static bool is_selected(const output_file *file, void *context) {
  const selection *chosen = context;
  if (chosen->markers_only && !file->marker) return false;
  if (!file->finished) return true;
  const bool in_range = file->of.step < 0
                            ? file->of.number >= chosen->first_number
                            : file->of.step < chosen->kept_steps[0] || file->of.step > chosen->kept_steps[1];
  return in_range && attribute_of(file, chosen->markers_only ? "parts" : "run_id") == PRESENT;
}

/// The markers go first, so that whatever a kill leaves behind does not pass for whole.
static oco_status remove_selection(const oco_config *config, selection chosen, oco_error *err) {
  chosen.markers_only = true;
  const oco_status status = walk_outdir(config, is_selected, &chosen, err);
  chosen.markers_only = false;
  return status == OCO_OK ? walk_outdir(config, is_selected, &chosen, err) : status;
}

oco_status oco_outdir_remove_outputs(const oco_config *config, int64_t number, oco_error *err) {
  return remove_selection(config, (selection){.first_number = number, .kept_steps = {0, INT64_MAX}}, err);
}

typedef struct {
  int64_t first_number;
  oco_status status;
  oco_error *err;
} abandonment;

static bool abandon(const output_file *file, void *context) {
  abandonment *later = context;
  if (!file->marker || file->of.step >= 0 || file->of.number < later->first_number) return false;
  if (attribute_of(file, "parts") == PRESENT) return true;
  if (attribute_of(file, "run_id") == PRESENT &&
      !oco_path_set_aside(file->path, oco_path_of("%s.abandoned", file->path).text))
    later->status = oco_fail(later->err, OCO_ERR_IO, "cannot rename '%s': %s", file->path, strerror(errno));
  return false;
}

oco_status oco_outdir_unmark_snapshots(const oco_config *config, int64_t number, oco_error *err) {
  abandonment later = {number, OCO_OK, err};
  const oco_status status = walk_outdir(config, abandon, &later, err);
  return status == OCO_OK ? later.status : status;
}

typedef struct {
  int64_t limit, newest, second;
} last_two;

static bool note_checkpoint(const output_file *file, void *context) {
  last_two *steps = context;
  const int64_t step = file->of.step;
  if (!file->marker || step > steps->limit || step == steps->newest || step <= steps->second) return false;
  steps->second = step < steps->newest ? step : steps->newest;
  if (step > steps->newest) steps->newest = step;
  return false;
}

oco_status oco_outdir_prune_checkpoints(const oco_config *config, int64_t step, oco_error *err) {
  last_two steps = {step, -1, -1};
  const oco_status status = walk_outdir(config, note_checkpoint, &steps, err);
  if (status != OCO_OK) return status;
  const int64_t oldest = steps.second >= 0 ? steps.second : steps.newest;
  return remove_selection(config, (selection){.first_number = INT64_MAX, .kept_steps = {oldest, steps.newest}}, err);
}
