#include "hydro/flux_correction.h"
#include "core/passes.h"
#include "grid/exchange.h"
#include "kernels/march.h"

static const oco_field_options flag_layout = {.variables = 1, .ghosts = 1, .type = OCO_INT32};

/// A GPU lists the cells to redo, so that its warps are full. With more than this share they are full anyway.
enum { CELLS_PER_LIST_ENTRY = 16 };

/// In the GPU's memory. The lists take turns in `cells`.
struct oco_correction_lists {
  int64_t failures, to_redo[OCO_MOST_QUEUED_ROUNDS];
  int64_t cells[];
};

static int64_t list_room(const oco_geometry *geometry) { return oco_box_count(geometry->part) / CELLS_PER_LIST_ENTRY; }

static size_t list_bytes(const oco_geometry *geometry) {
  if (geometry->backend != OCO_BACKEND_GPU) return 0;
  return sizeof(struct oco_correction_lists) + list_room(geometry) * sizeof(int64_t);
}

void oco_declare_flux_correction(oco_fluid_options *fluid) {
  oco_registry *registry = &fluid->registry;
  const int sums = OCO_REPAIRS + 1;
  oco_declare_pass(registry, (oco_pass_declaration){"flag", sums, OCO_FAULTS, .walk = OCO_BY_BOX});
  oco_declare_pass(registry, (oco_pass_declaration){"flag_listed", sums, OCO_FAULTS, .walk = OCO_BY_LIST});
  oco_declare_pass(registry, (oco_pass_declaration){.name = "list"});
  oco_declare_pass(registry, (oco_pass_declaration){"redo", sums, OCO_FAULTS, .walk = OCO_BY_TEAMS});
}

double oco_flux_correction_bytes(const oco_geometry *geometry) {
  return oco_field_bytes(geometry, &flag_layout) + oco_field_message_bytes(geometry, &flag_layout) +
         (double)list_bytes(geometry);
}

oco_status oco_flux_correction_start(oco_flux_correction *correction, oco_state *state, oco_error *err) {
  oco_status status = OCO_OK;
  if (state->on_gpu) status = oco_allocate(OCO_DEVICE, list_bytes(state->geometry), (void **)&correction->lists, err);
  status = oco_agree(state->comm, status, err);
  if (status == OCO_OK) status = oco_field_create(state->grid, &flag_layout, &correction->flags, err);
  if (status == OCO_OK) status = oco_field_plan_exchange(correction->flags, false, err);
  if (status == OCO_OK)
    memcpy(state->pass.flag_stride, correction->flags->cells.stride, sizeof state->pass.flag_stride);
  return status;
}

void oco_flux_correction_end(oco_flux_correction *correction) {
  oco_field_destroy(correction->flags);
  oco_free(correction->lists);
}

static void empty_lists(const oco_flux_correction *correction, oco_state *state) {
  if (state->on_gpu) oco_gpu_zero_async(correction->lists, sizeof *correction->lists, oco_trouble(state));
}

/// Redoes the cells about the flags that are new in that `round`. A GPU lists them first, in an empty list.
static void run_round(const oco_flux_correction *correction, oco_state *state, int round) {
  struct oco_correction_lists *lists = correction->lists;
  state->pass.round = round;
  oco_timed_exchange(state, oco_field_exchange, correction->flags);
  oco_pass pass = state->pass;
  if (state->on_gpu) {
    pass.list =
        (oco_cell_list){&lists->to_redo[round % OCO_MOST_QUEUED_ROUNDS], lists->cells, list_room(state->geometry)};
    pass.box[0] = oco_box_grow(state->real, state->geometry->dimensions, 1);
    pass.box[0].hi[1] = pass.box[0].lo[1] + oco_pieces(oco_box_extent(pass.box[0], 1), OCO_FLAG_BANDS);
    oco_run_pass(state, "list", &pass);
  }
  oco_run_on_cells(state, "redo", pass);
}

oco_status oco_correct_fluxes(oco_flux_correction *correction, oco_state *state, int slot, oco_error *err) {
  state->pass.flags = correction->flags->cells.data;
  oco_run_on_cells(state, "flag", state->pass);
  for (int round = 1;; round++) {
    empty_lists(correction, state);
    run_round(correction, state, round);
    oco_fetch_records(state, slot, 1, false);
    const oco_status status = oco_agree_on_record(state, slot, NULL, err);
    if (status != OCO_OK || oco_record_in(state, slot)->maxima[OCO_REPAIR_ROUND] <= round) return status;
  }
}

void oco_expect_failures(oco_flux_correction *correction, oco_state *state) {
  if (state->queued_rounds == 0) return;
  struct oco_correction_lists *lists = correction->lists;
  empty_lists(correction, state);
  state->pass.step.failures = (oco_cell_list){&lists->failures, lists->cells, list_room(state->geometry)};
}

void oco_queue_correction(oco_flux_correction *correction, oco_state *state) {
  if (state->queued_rounds == 0) return;
  oco_gpu_zero_async(correction->flags->memory, (size_t)oco_field_bytes(state->geometry, &flag_layout),
                     oco_trouble(state));
  state->pass.flags = correction->flags->cells.data;

  oco_pass pass = state->pass;
  const int64_t *stride = pass.step.stride;
  pass.list = pass.step.failures;
  pass.box[0] = oco_box_of(stride[1], stride[2] / stride[1], state->real.hi[2]);
  oco_run_pass(state, "flag_listed", &pass);
  state->pass.step.failures.count = NULL;

  for (int round = 1; round <= state->queued_rounds; round++) run_round(correction, state, round);
}
