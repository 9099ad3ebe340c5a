#include "products/start_particles.h"
#include "core/particle_sets.h"
#include "grid/particles/storage.h"
#include "io/parameters.h"
#include "io/particle_columns.h"
#include "io/provenance.h"
#include "packages/particles/settings.h"

static oco_status take_scale_factor(const oco_snapshot *header, double *scale_factor, oco_error *err) {
  const bool by_redshift = !oco_attributes_have(&header->header.attributes, "current_a");
  const char *name = by_redshift ? "current_z" : "current_a";
  if (!oco_attributes_have(&header->header.attributes, name)) return OCO_OK;
  double value;
  const oco_status status = oco_snapshot_numbers(header, name, OCO_DOUBLE, 1, &value, err);
  if (status != OCO_OK) return status;
  *scale_factor = by_redshift ? 1 / (1 + value) : value;
  if (*scale_factor > 0 && *scale_factor < INFINITY) return OCO_OK;
  return oco_fail(err, OCO_ERR_INPUT, "the attribute '%s' of '%s' is %g, and must be above %d", name, header->path.text,
                  value, by_redshift ? -1 : 0);
}

oco_status oco_survey_particles(MPI_Comm comm, const oco_snapshot *start, double counts[OCO_PARTICLE_KINDS],
                                double *scale_factor, oco_error *err) {
  if (oco_attributes_have(&start->header.attributes, OCO_LACKS_PARTICLES))
    return oco_fail(err, OCO_ERR_INPUT,
                    "'%s' was written without its particles, as n_particle asked: start from another",
                    start->path.text);
  oco_status status = OCO_OK;
  for (int kind = 0; kind < OCO_PARTICLE_KINDS && status == OCO_OK; kind++) {
    oco_particle_snapshot *files;
    status = oco_open_particles_of(comm, start, kind, &files, err);
    counts[kind] = files ? (double)oco_particle_snapshot_total(files) : -1;
    if (status == OCO_OK && files && *scale_factor == 0) status = take_scale_factor(&files->model, scale_factor, err);
    oco_particle_snapshot_close(files);
  }
  return status;
}

static oco_status check_nothing_lost(const oco_particles *particles, oco_particle_snapshot *files, oco_error *err) {
  const oco_particle_columns columns = {.files = files};
  const char *name;
  for (int n = 0; oco_snapshot_text(&files->model, "run_id") && (name = oco_column_name(&columns, n)); n++) {
    const bool is_position = oco_lists_word("pos_x pos_y pos_z", name);
    if (is_position && name[4] - 'x' >= particles->grid->geometry.dimensions)
      return oco_fail(err, OCO_ERR_INPUT, "'%s' has positions along %c, but the run has n%c=1", files->path.text,
                      name[4], name[4]);
    if (!is_position && oco_particles_find(particles, name) < 0)
      return oco_fail(err, OCO_ERR_INPUT,
                      "'%s' has an attribute '%s', which the run would lose: name it in .particle_attributes",
                      files->path.text, name);
  }
  return OCO_OK;
}

/// The velocity, and the mass or the density. A problem's own attributes may hold anything.
static oco_status check_finite(const oco_particles *particles, const char *path, oco_error *err) {
  oco_status status = OCO_OK;
  for (int n = 0; n < OCO_PARTICLE_OWN && status == OCO_OK; n++) {
    double sum = 0;
    status = oco_sum_attribute(particles, n, &sum, err);
    if (status == OCO_OK && !isfinite(sum))
      status = oco_fail(err, OCO_ERR_INPUT, "'%s' has a particle whose '%s' is not finite", path,
                        particles->names[oco_first_attribute(particles) + n]);
  }
  return status;
}

oco_status oco_load_particles(const oco_snapshot *start, int kind, oco_particles *particles, oco_error *err) {
  oco_particle_snapshot *files;
  oco_status status = oco_open_particles_of(particles->grid->comm, start, kind, &files, err);
  if (status == OCO_OK && !files) return oco_fail(err, OCO_ERR_IO, "the particles of '%s' have gone", start->path.text);
  if (status == OCO_OK) status = check_nothing_lost(particles, files, err);
  if (status == OCO_OK) {
    double defaults[OCO_MAX_ATTRIBUTES] = {NAN, NAN, NAN, NAN};
    oco_snapshot_numbers(&files->model, "particle_mass", OCO_DOUBLE, 1, &defaults[OCO_PARTICLE_MASS], NULL);
    files->tiling = start->tiling;
    status = oco_particle_snapshot_read(files, defaults, particles, err);
  }
  if (status == OCO_OK) status = check_finite(particles, files->path.text, err);
  oco_particle_snapshot_close(files);
  return status;
}
