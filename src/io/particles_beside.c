#include "io/particles_beside.h"
#include "grid/particles/storage.h"
#include "io/provenance.h"
#include <ocotillo/ranks.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *const oco_particle_file_kinds[] = {"particles", "tracers"};

static bool ends_with(const char *text, const char *end) {
  return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

oco_path oco_particles_beside(const char *snapshot, int kind) {
  const int stem = (int)strlen(snapshot) - (ends_with(snapshot, ".h5") ? 3 : 0);
  return oco_path_of("%.*s_%s.h5", stem, snapshot, oco_particle_file_kinds[kind]);
}

int oco_kind_of_particle_file(const char *path) { return ends_with(path, "_tracers.h5"); }

oco_path oco_particle_count_attribute(int kind) { return oco_path_of("n_%s", oco_particle_file_kinds[kind]); }

static oco_path without_rank(const char *path) {
  oco_path whole = oco_path_of("%s", path);
  char *dot = strrchr(whole.text, '.');
  if (dot && dot[1] && !dot[1 + strspn(dot + 1, "0123456789")]) *dot = 0;
  return whole;
}

static bool holds_particles(const char *path) {
  const oco_path first = oco_path_of_part(path, 0);
  oco_header header = {0};
  oco_header_read(access(first.text, F_OK) == 0 ? first.text : path, true, &header, NULL);
  const bool holds =
      oco_attributes_have(&header.attributes, OCO_LOCAL_PARTICLES) || oco_header_field(&header, OCO_X_COLUMN);
  oco_header_free(&header);
  return holds;
}

static void keep_only_attributes(const oco_particle_snapshot *files, oco_snapshot *snapshot) {
  *snapshot = (oco_snapshot){files->path, .geometry = {3, {1, 1, 1}, .length = {1, 1, 1}, .ranks = {1, 1, 1}},
                             .is_of_particles = true};
  oco_attributes *attributes = &snapshot->header.attributes;
  oco_attributes_put_all(attributes, &files->model.header.attributes);
  oco_format_unplace(attributes);
  oco_attributes_get(attributes, "dims", OCO_INT64, 3, snapshot->geometry.cells);
  oco_attributes_get(attributes, "bounds", OCO_DOUBLE, 3, snapshot->geometry.lower);
  oco_attributes_get(attributes, "domain", OCO_DOUBLE, 3, snapshot->geometry.length);
}

oco_status oco_output_open(MPI_Comm comm, const char *path, oco_snapshot **out, oco_error *err) {
  const oco_path whole = without_rank(path);
  bool is_of_particles = oco_rank(comm) == 0 && holds_particles(whole.text);
  MPI_Bcast(&is_of_particles, 1, MPI_C_BOOL, 0, comm);
  if (!is_of_particles) return oco_snapshot_open(comm, path, out, err);

  oco_particle_snapshot *files;
  oco_status status = oco_particle_snapshot_open(comm, whole.text, &files, err);
  *out = files ? malloc(sizeof **out) : NULL;
  if (*out) keep_only_attributes(files, *out);
  if (files && (!*out || (*out)->header.attributes.failed))
    status = oco_fail(err, OCO_ERR_MEMORY, "no memory to open '%s'", path);
  oco_particle_snapshot_close(files);
  return oco_agree(comm, status, err);
}

/// Another program's snapshot and particles need not agree in their headers.
static oco_status check_belonging(const oco_snapshot *snapshot, const oco_particle_snapshot *files, oco_error *err) {
  static const char *const shared[] = {"run_id", "t", "n_step"};
  for (size_t n = 0; n < sizeof shared / sizeof *shared && oco_snapshot_text(snapshot, "configuration"); n++) {
    oco_attribute wanted, found;
    if (oco_attributes_find(&snapshot->header.attributes, shared[n], &wanted) &&
        oco_attributes_find(&files->model.header.attributes, shared[n], &found) && !oco_attribute_equal(wanted, found))
      return oco_fail(err, OCO_ERR_INPUT, "'%s' is from another output than '%s': they differ in '%s'",
                      files->model.path.text, snapshot->path.text, shared[n]);
  }
  return OCO_OK;
}

/// The solver's snapshots say what they have. Any other has what lies beside it.
static bool has_particles(const oco_snapshot *snapshot, int kind, const char *path) {
  const oco_attributes *attributes = &snapshot->header.attributes;
  if (snapshot->is_of_particles) return oco_kind_of_particle_file(path) == kind;
  if (!oco_snapshot_text(snapshot, "configuration")) return oco_path_has_files(path);
  return oco_attributes_have(attributes, oco_particle_count_attribute(kind).text) &&
         !oco_attributes_have(attributes, OCO_LACKS_PARTICLES);
}

oco_status oco_open_particles_of(MPI_Comm comm, const oco_snapshot *snapshot, int kind, oco_particle_snapshot **out,
                                 oco_error *err) {
  const oco_path whole = without_rank(snapshot->path.text);
  const oco_path path =
      snapshot->is_of_particles
          ? snapshot->path
          : oco_particles_beside(ends_with(whole.text, ".h5") ? whole.text : snapshot->path.text, kind);
  bool has_any = oco_rank(comm) == 0 && has_particles(snapshot, kind, path.text);
  MPI_Bcast(&has_any, 1, MPI_C_BOOL, 0, comm);
  *out = NULL;
  const oco_status status = has_any ? oco_particle_snapshot_open(comm, path.text, out, err) : OCO_OK;
  return *out ? check_belonging(snapshot, *out, err) : status;
}
