#include "packages/cosmology/background.h"
#include "io/parameters.h"
#include "io/paths.h"
#include "packages/settings.h"
#include <stdlib.h>

/// An output this near the start, as a share of the scale factor, is the start.
static const double nearness = 1e-5;

oco_cosmology oco_cosmology_of(const oco_fluid_options *fluid) {
  const oco_cosmology_settings *own = &oco_all_settings(fluid)->cosmology;
  if (own->H0 == 0) return (oco_cosmology){0};
  const double hubble = own->H0 * 1e5 / OCO_MEGAPARSEC * fluid->units.time,
               critical = 3 * hubble * hubble / (8 * M_PI * fluid->units.G);
  const double omega_gas = fluid->no_gas ? 0 : own->omega_b;
  return (oco_cosmology){hubble,
                         own->omega_m,
                         own->omega_l,
                         1 / (1 + own->first_redshift),
                         critical * omega_gas,
                         critical * (own->omega_m - omega_gas)};
}

oco_units oco_proper_units(const oco_fluid_options *fluid, double scale_factor) {
  return oco_units_of(scale_factor * fluid->units.length, fluid->units.mass, scale_factor * fluid->units.time,
                      fluid->mu);
}

const oco_landmark *oco_landmarks(const oco_fluid_options *fluid, const oco_problem *problem, int *count) {
  const oco_cosmology_settings *own = &oco_all_settings(fluid)->cosmology;
  *count = own->landmark_count;
  return (const oco_landmark *)((const char *)problem->setup + own->landmarks);
}

/// By Newton's method, in the root of the scale factor, to which the time is proportional while matter rules.
static double invert_time(oco_cosmology c, double t) {
  double root = sqrt(c.omega_m) * c.hubble * t / 2;
  for (int turn = 0; turn < 50; turn++) {
    const double change =
        (t - oco_conformal_time(c, root * root)) * c.hubble * root * oco_expansion_speed(c, root * root) / 2;
    root = fmax(root + change, root / 2);
    if (fabs(change) < 1e-10 * root) break;
  }
  return root * root;
}

double oco_scale_factor_at(const oco_fluid_options *fluid, const oco_problem *problem, double t) {
  int count;
  const oco_landmark *marks = oco_landmarks(fluid, problem, &count);
  for (int n = 0; n < count; n++)
    if (marks[n].t == t) return marks[n].scale_factor;
  return invert_time(oco_cosmology_of(fluid), t);
}

bool oco_is_ever_reached(const oco_fluid_options *fluid, double t) {
  const oco_cosmology c = oco_cosmology_of(fluid);
  return c.hubble == 0 || fabs(oco_conformal_time(c, invert_time(c, t)) / t - 1) < 1e-9;
}

/// Returns how many there are. With a fault that is left in `parameters`, it is those before.
static int read_redshifts(oco_parameters *parameters, oco_landmark *marks) {
  oco_path list = oco_path_of("%s", oco_parameters_value(parameters, "output_redshifts"));
  if (oco_has_comma_in_number(list.text))
    oco_parameters_reject(parameters, "output_redshifts",
                          "cannot tell its numbers apart: write decimal points, and one kind of separator");
  int count = 0;
  for (char *rest = list.text, *word; (word = strsep(&rest, ",; \t[]()"));) {
    double z;
    if (!*word) continue;
    if (!oco_read_real(word, &z) || !(z > -1)) {
      oco_parameters_reject(parameters, "output_redshifts", "'%.60s' is not a redshift", word);
      break;
    }
    marks[count++].scale_factor = 1 / (1 + z);
  }
  return count;
}

/// A table of redshifts shows itself by numbers above 1.
static oco_status check_table(const oco_table_file *file, bool ends_in_future, oco_error *err) {
  if (file->columns != 1)
    return oco_fail(err, OCO_ERR_INPUT, "%s:%d: scale_outputs_file must have one scale factor a line, not %d",
                    file->path, file->lines[0], file->columns);
  for (int row = 0; row < file->rows; row++) {
    const double a = file->numbers[row];
    if (a <= 0 || (a > 1.01 && !ends_in_future))
      return oco_fail(err, OCO_ERR_INPUT, "%s:%d: a scale factor %s; redshifts go in output_redshifts", file->path,
                      file->lines[row], a <= 0 ? "must be positive" : "above 1 needs an End_redshift below 0");
  }
  return OCO_OK;
}

static int by_scale_factor(const void *a, const void *b) {
  const double first = ((const oco_landmark *)a)->scale_factor, second = ((const oco_landmark *)b)->scale_factor;
  return (first > second) - (first < second);
}

/// Keeps the outputs between the start and the end, once each, and puts those two around them. Returns how many that
/// makes. `marks` has the outputs from its second place on, and room for the end.
static int order_landmarks(oco_cosmology c, oco_landmark start, double last, oco_landmark *marks, int outputs) {
  qsort(marks + 1, outputs, sizeof *marks, by_scale_factor);
  if (last == 0) last = outputs > 0 ? marks[outputs].scale_factor : 1;
  marks[++outputs].scale_factor = last;
  const bool keeps_clock = start.t > 0 && fabs(invert_time(c, start.t) / start.scale_factor - 1) < 1e-12;
  marks[0] = (oco_landmark){keeps_clock ? start.t : oco_conformal_time(c, start.scale_factor),
                            .scale_factor = start.scale_factor};
  int count = 1;
  for (int n = 1; n <= outputs; n++) {
    const double a = marks[n].scale_factor;
    const bool is_new = a > marks[count - 1].scale_factor * (count == 1 && !keeps_clock ? 1 + nearness : 1 + 1e-14);
    if (is_new && (n == outputs || a < last * (1 - 1e-9)))
      marks[count++] = (oco_landmark){oco_conformal_time(c, a), a, true};
    marks[0].is_output |= a == start.scale_factor;
  }
  return count;
}

oco_status oco_set_landmarks(oco_fluid_options *fluid, oco_problem *problem, oco_parameters *parameters,
                             oco_landmark start, oco_error *err) {
  oco_cosmology_settings *own = &((oco_settings *)&fluid->settings)->cosmology;
  oco_table_file file = {.may_have_heading = true};
  oco_status status = OCO_OK;
  if (oco_parameters_given(parameters, "scale_outputs_file") &&
      *oco_parameters_value(parameters, "scale_outputs_file")) {
    status = oco_problem_read_table(problem, parameters, "scale_outputs_file", &file, err);
    if (status == OCO_OK) status = check_table(&file, own->last_redshift < 0, err);
  }
  const bool has_list = oco_parameters_given(parameters, "output_redshifts");
  oco_landmark *marks = status == OCO_OK ? calloc(file.rows + sizeof(oco_path) / 2 + 2, sizeof *marks) : NULL;
  if (marks) {
    int outputs = has_list ? read_redshifts(parameters, marks + 1) : 0;
    for (int row = 0; row < file.rows; row++) marks[++outputs].scale_factor = file.numbers[row];
    const double last = oco_parameters_given(parameters, "End_redshift") ? 1 / (1 + own->last_redshift) : 0;
    if (last > 0 && last < start.scale_factor * (1 - nearness))
      oco_parameters_reject(parameters, "End_redshift", "must not be above the start's redshift, %g",
                            1 / start.scale_factor - 1);
    double latest = 0;
    for (int n = 1; n <= outputs; n++) latest = fmax(latest, marks[n].scale_factor);
    if (last == 0 && outputs > 0 && latest < start.scale_factor * (1 - nearness))
      oco_parameters_reject(parameters, has_list ? "output_redshifts" : "scale_outputs_file",
                            "every output lies before the start, at redshift %g", 1 / start.scale_factor - 1);
    own->landmark_count = order_landmarks(oco_cosmology_of(fluid), start, last, marks, outputs);
    if (!isfinite(marks[own->landmark_count - 1].t))
      oco_parameters_reject(parameters, "Omega_M",
                            "with Omega_L, gives a universe that stops expanding before the run ends");
  }
  if (status == OCO_OK)
    status = oco_problem_attach(problem, marks, own->landmark_count * sizeof *marks, &own->landmarks, err);
  free(marks);
  oco_table_file_free(&file);
  return status;
}
