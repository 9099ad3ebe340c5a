#include "products/start_load.h"
#include "io/reader.h"
#include "products/snapshot.h"
#include "products/start_conversion.h"
#include "products/start_ends.h"
#include "products/start_particles.h"

static oco_status restore_ledger(const oco_start *start, oco_fluid *fluid, oco_error *err) {
  const size_t prefix = strlen(OCO_LEDGER_PREFIX);
  oco_attribute attribute;
  for (size_t place = 0; oco_attributes_next(&start->file->header.attributes, &place, &attribute);) {
    if (strncmp(attribute.name, OCO_LEDGER_PREFIX, prefix) != 0) continue;
    oco_entry entry = {.name = attribute.name + prefix};
    const oco_status status =
        oco_snapshot_numbers(start->file, attribute.name, OCO_DOUBLE, OCO_ENTRY_TERMS, entry.terms, err);
    if (status != OCO_OK) return status;
    for (int t = 0; t < OCO_ENTRY_TERMS; t++)
      if (!isfinite(entry.terms[t]))
        return oco_start_refuse_attribute(start, attribute.name, entry.terms[t], "finite", err);
    oco_fluid_restore(fluid, &entry);
  }
  return OCO_OK;
}

static oco_status restore_extremes(const oco_start *start, const oco_match *match, oco_state *state, oco_error *err) {
  const oco_scheme scheme = state->options.scheme;
  oco_extremes *extremes = &state->extremes;
  extremes->field = start->mhd ? NAN : 0; // format 1 has none
  extremes->step = start->clock.dt;
  oco_status status = oco_start_optional(start, OCO_LARGEST_FIELD, OCO_DOUBLE, 1, &extremes->field, err);
  if (status == OCO_OK) status = oco_start_optional(start, OCO_LONGEST_DT, OCO_DOUBLE, 1, &extremes->step, err);
  for (int s = 0; s < scheme.scalars && status == OCO_OK; s++) {
    const oco_stored_field *source = match->sources[oco_scalar_index(scheme) + s];
    if (source)
      status = oco_start_optional(start, oco_range_attribute(source->name).text, OCO_DOUBLE, 2, &extremes->fractions[s],
                                  err);
  }
  return status;
}

static void restore_requests(const oco_start *start, oco_requests *requests) {
  requests->output = oco_attributes_have(&start->file->header.attributes, OCO_ASKED_FOR_OUTPUT);
  snprintf(requests->stop, sizeof requests->stop, "%s", start->stop_reason ? start->stop_reason : "");
}

static oco_status read_variables(const oco_start *start, const oco_match *match, oco_fluid *fluid, oco_error *err) {
  oco_state *state = oco_fluid_state(fluid);
  const bool converts = oco_needs_conversion(start, match, state->options.scheme);
  oco_status status = converts ? oco_convert_start(start, match, fluid, err) : OCO_OK;
  if (oco_is_refined(match)) return status;
  for (int v = converts ? state->options.registry.evolved : 0;
       v < state->options.registry.variable_count && status == OCO_OK; v++) {
    const oco_location at = oco_locate(state, v);
    if (match->sources[v]) status = oco_snapshot_read(start->file, match->sources[v]->name, at.field, at.index, err);
  }
  return status;
}

oco_status oco_start_load(const oco_start *start, oco_fluid *fluid, oco_error *err) {
  oco_state *state = oco_fluid_state(fluid);
  oco_match match;
  oco_status status = oco_start_match(start, state->geometry->cells, &state->options, state->problem, &match, err);
  if (status == OCO_OK && !state->options.no_gas) status = oco_check_periodic_ends(start, &match, state, err);
  if (status != OCO_OK) return status;
  if (!state->options.no_gas) status = read_variables(start, &match, fluid, err);
  for (int kind = 0; kind < OCO_PARTICLE_KINDS && status == OCO_OK; kind++)
    if (state->particles[kind] && start->particles[kind] >= 0)
      status = oco_load_particles(start->file, kind, state->particles[kind], err);
  if (status == OCO_OK) status = restore_ledger(start, fluid, err);
  if (status == OCO_OK && start->stepped) status = restore_extremes(start, &match, state, err);
  if (start->stepped && !start->lacks_gas && oco_header_field(&start->file->header, "density")->type == OCO_FLOAT)
    oco_fluid_prove(fluid);
  restore_requests(start, &state->requests);
  state->ending_is_due = start->ending_is_due;
  OCO_EACH_PACKAGE(state, it)
    if (status == OCO_OK && it->hooks->load) status = it->hooks->load(state, it->self, start->file, err);
  if (status == OCO_OK) state->clock = start->clock;
  return status;
}

unsigned oco_start_contents(const oco_start *start) {
  unsigned contents = start->file ? OCO_LOADED_GAS : 0;
  for (int kind = 0; start->file && kind < OCO_PARTICLE_KINDS; kind++)
    contents |= (unsigned)(start->particles[kind] >= 0) << kind;
  return contents;
}
