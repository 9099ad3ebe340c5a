// What a problem's hooks move between particles and the gas. Gifts add up in fixed point, so their order cannot matter.
#include "grid/field.h"
#include "packages/particles/parts.h"
#include <ocotillo/ranks.h>

enum { MOST_COMPONENTS = OCO_GIFT_SCALARS + OCO_MAX_SCALARS + 1 };

/// Those of an oco_gift, and then with dual energy its heat.
static int components_of(oco_scheme scheme) { return OCO_GIFT_SCALARS + scheme.scalars + scheme.dual_energy; }

static int variable_of(oco_scheme scheme, int component) {
  if (component == OCO_GIFT_SCALARS + scheme.scalars) return oco_gas_energy_index(scheme);
  return component < OCO_GIFT_SCALARS ? component : oco_scalar_index(scheme) + component - OCO_GIFT_SCALARS;
}

oco_deposit_options oco_gift_options(const oco_fluid_options *fluid, const oco_particles_settings *own) {
  return (oco_deposit_options){.components = components_of(fluid->scheme), .ghosts = own->reach};
}

static double start_of_step(const oco_state *state) { return state->clock.t - state->clock.dt; }

static void fill_nearby(oco_state *state, const oco_massive *own) {
  if (own->settings->reach > 0 && !state->options.no_gas) oco_timed_exchange(state, oco_field_exchange, state->now);
}

static oco_status call_on_particles(oco_state *state, const oco_massive *own, oco_particle_phase phase,
                                    oco_error *err) {
  oco_particle_arguments arguments = {.phase = phase};
  if (phase == OCO_DEPOSIT_CLAIMS || phase == OCO_DEPOSIT_GIFTS) arguments.gifts = oco_deposit_target_of(own->gifts);
  oco_ready_particle_pass(state, own, start_of_step(state), state->now, state->now, arguments);
  return oco_run_on_particles(state, OCO_MASSIVE, "particle_hook", err);
}

/// Leaves in the side slot what the hooks would give, summed over the ranks.
static oco_status try_hooks(oco_state *state, const oco_massive *own, oco_particle_phase phase, oco_error *err) {
  const oco_status status = call_on_particles(state, own, phase, err);
  if (status == OCO_OK) oco_exact_reduce(state->comm, oco_sums_in(state, OCO_SIDE_SLOT), OCO_GIFT_SUMS);
  return status;
}

/// Leaves in `own->gifts` what the hooks deposit in that phase, which must be within the `amounts`.
static oco_status deposit(oco_state *state, const oco_massive *own, oco_particle_phase phase,
                          const oco_amounts *amounts, oco_error *err) {
  oco_status status = oco_deposit_begin(own->gifts, amounts, err);
  if (status == OCO_OK) status = call_on_particles(state, own, phase, err);
  return status == OCO_OK ? oco_deposit_end(own->gifts, err) : status;
}

/// After a trial in which particles took gas: adds up their claims on each cell, and tries again with those.
static oco_status share_out_claims(oco_state *state, const oco_massive *own, oco_error *err) {
  const double total = oco_exact_round(&oco_sums_in(state, OCO_SIDE_SLOT)[OCO_GIFT_CLAIMS]);
  if (total == 0) return OCO_OK;
  const oco_amounts amounts[MOST_COMPONENTS] = {{1.001 * total, 0}};
  const oco_status status = deposit(state, own, OCO_DEPOSIT_CLAIMS, amounts, err);
  if (status != OCO_OK) return status;
  oco_field *claims = state->auxiliary[own->settings->claims];
  oco_deposit_store(own->gifts, 0, 1, oco_field_view(claims, 0), oco_trouble(state));
  oco_timed_exchange(state, oco_field_exchange, claims);
  return try_hooks(state, own, OCO_TRY, err);
}

/// From the sums of a trial. Returns whether any is not 0.
static bool find_amounts(oco_state *state, oco_amounts *amounts) {
  const oco_exact_sum *sums = oco_sums_in(state, OCO_SIDE_SLOT);
  bool any = false;
  for (int n = 0; n < components_of(state->options.scheme); n++) {
    amounts[n] = (oco_amounts){1.001 * oco_exact_round(&sums[n < OCO_GIFT_SCALARS ? n : OCO_GIFT_SCALARS]), 0};
    any |= amounts[n].total > 0;
  }
  return any;
}

/// Leaves the gas with its gifts in `next`.
static oco_status deliver(oco_state *state, const oco_massive *own, const oco_amounts *amounts, oco_error *err) {
  const oco_scheme scheme = state->options.scheme;
  const double *spacing = state->geometry->spacing, per_volume = 1 / (spacing[0] * spacing[1] * spacing[2]);
  const oco_status status = deposit(state, own, OCO_DEPOSIT_GIFTS, amounts, err);
  if (status != OCO_OK) return status;
  oco_copy_field(state->next, state->now, oco_trouble(state));
  for (int n = 0; n < components_of(scheme); n++)
    if (amounts[n].total > 0 && (n != OCO_ENERGY || oco_has_energy(scheme)))
      oco_deposit_add(own->gifts, n, per_volume, oco_field_view(state->next, variable_of(scheme, n)),
                      oco_trouble(state));
  oco_ready_particle_pass(state, own, start_of_step(state), state->now, state->next, (oco_particle_arguments){0});
  oco_run_on_cells(state, "gifts", state->pass);
  return oco_await_side_slot(state, err);
}

static oco_status give_and_take(oco_state *state, const oco_massive *own, bool *changed, oco_error *err) {
  fill_nearby(state, own);
  oco_status status = try_hooks(state, own, OCO_CLAIM, err);
  if (status == OCO_OK && !oco_side_slot_failed(state)) status = share_out_claims(state, own, err);
  if (status != OCO_OK || oco_side_slot_failed(state)) return status;

  oco_amounts amounts[MOST_COMPONENTS] = {0};
  const bool has_gifts = find_amounts(state, amounts);
  if (has_gifts) status = deliver(state, own, amounts, err);
  if (status != OCO_OK || oco_side_slot_failed(state)) return status;
  if (has_gifts) oco_keep_side_sums(state);

  status = call_on_particles(state, own, OCO_STORE_PARTICLES, err);
  oco_keep_side_sums(state);
  *changed |= has_gifts || oco_record_in(state, OCO_SIDE_SLOT)->maxima[OCO_PARTICLES_CHANGE] > 0;
  if (!has_gifts) return status;
  oco_field *before = state->now;
  state->start = state->now = state->next;
  state->next = before;
  return status;
}

static oco_status call_on_cells(oco_state *state, const oco_massive *own, oco_particle_phase phase, oco_error *err) {
  oco_ready_particle_pass(state, own, start_of_step(state), state->now, state->next,
                          (oco_particle_arguments){.first_id = own->next_id, .phase = phase});
  oco_run_on_cells(state, "form", state->pass);
  return oco_await_side_slot(state, err);
}

static oco_status take_formed_gas(oco_state *state, const oco_massive *own, oco_error *err) {
  oco_ready_particle_pass(state, own, start_of_step(state), state->next, state->now, (oco_particle_arguments){0});
  oco_run_on_cells(state, "formed", state->pass);
  return oco_await_side_slot(state, err);
}

static oco_status form(oco_state *state, oco_massive *own, bool *changed, oco_error *err) {
  fill_nearby(state, own);
  oco_status status = oco_find_particle_density(state, err);
  if (status == OCO_OK) status = call_on_cells(state, own, OCO_TRY, err);
  if (status != OCO_OK || oco_side_slot_failed(state)) return status;
  const double here = oco_exact_round(oco_sums_in(state, OCO_SIDE_SLOT));
  oco_exact_reduce(state->comm, oco_sums_in(state, OCO_SIDE_SLOT), 1);
  if (oco_exact_round(oco_sums_in(state, OCO_SIDE_SLOT)) == 0) return OCO_OK;

  *changed = true;
  status = oco_particles_reserve(state->particles[OCO_MASSIVE], (int64_t)here, err);
  if (status == OCO_OK) status = call_on_cells(state, own, OCO_STORE_PARTICLES, err);
  if (status == OCO_OK) status = take_formed_gas(state, own, err);
  if (status == OCO_OK) oco_keep_side_sums(state);
  own->next_id += state->geometry->cells[0] * state->geometry->cells[1] * state->geometry->cells[2];
  return status;
}

oco_status oco_migrate_massive(oco_state *state, const oco_massive *own, oco_particle_search which, oco_error *err) {
  oco_particle_losses losses = {0};
  const oco_status status = oco_particles_migrate(state->particles[OCO_MASSIVE], which, &losses, err);
  oco_exact_sum *totals = oco_kept_sums(state) + own->settings->first_total;
  if (oco_rank(state->comm) == 0) {
    oco_exact_add(&totals[OCO_PARTICLES_OUT], (double)losses.escaped.count);
    oco_exact_add(&totals[OCO_PARTICLE_MASS_OUT], losses.escaped.sum[OCO_PARTICLE_MASS]);
  }
  return status;
}

oco_status oco_call_particle_hooks(oco_state *state, oco_massive *own, bool *changed, oco_error *err) {
  const bool has_hook[] = {own->settings->acts, own->settings->forms};
  for (; own->hooks_done < 2; own->hooks_done++) {
    if (!has_hook[own->hooks_done]) continue;
    oco_status status = own->hooks_done == 0 ? give_and_take(state, own, changed, err) : form(state, own, changed, err);
    if (status == OCO_OK) status = oco_migrate_massive(state, own, OCO_FLAGGED_PARTICLES, err);
    if (status != OCO_OK || oco_side_slot_failed(state)) return status;
  }
  return OCO_OK;
}
