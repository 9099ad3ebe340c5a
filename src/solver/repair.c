// The rounds of repair: flag the unsound cells, redo their neighbourhood, and go on while that breaks others.
#include "grid/field.h"
#include "solver/parts.h"

static const oco_field_options flag_layout = {.variables = 1, .ghosts = 1, .type = OCO_INT32};

/// A GPU lists the cells to redo, so that its warps are full. With more than this share they are full anyway.
enum { CELLS_PER_LIST_ENTRY = 16 };

double oco_repair_bytes(const oco_geometry *geometry) {
  const double flags = oco_field_bytes(geometry, &flag_layout);
  const double list = flags / sizeof(int32_t) / CELLS_PER_LIST_ENTRY * sizeof(int64_t);
  return flags + oco_field_message_bytes(geometry, &flag_layout) + (geometry->backend == OCO_BACKEND_GPU ? list : 0);
}

oco_status oco_repair_start(oco_fluid *fluid, oco_error *err) {
  oco_pass *pass = &fluid->pass;
  oco_status status = OCO_OK;
  pass->list_room = oco_box_count(fluid->real) / CELLS_PER_LIST_ENTRY;
  if (fluid->on_gpu)
    status = oco_allocate(OCO_DEVICE, (1 + pass->list_room) * sizeof *pass->list, (void **)&pass->list, err);
  status = oco_agree(fluid->comm, status, err);
  if (!status) status = oco_field_create(fluid->grid, &flag_layout, &fluid->flags, err);
  if (!status) status = oco_field_plan_exchange(fluid->flags, err);
  if (!status) memcpy(pass->flag_stride, fluid->flags->cells.stride, sizeof pass->flag_stride);
  return status;
}

oco_status oco_repair(oco_fluid *fluid, int slot, oco_error *err) {
  oco_pass *pass = &fluid->pass;
  oco_status status = OCO_OK;
  pass->flags = fluid->flags->cells.data;
  pass->round = 1;
  oco_run_on_cells(fluid, OCO_PASS_flag, *pass);
  do {
    oco_timed_exchange(fluid, oco_field_exchange, fluid->flags);
    if (fluid->on_gpu) oco_queue_list(fluid);
    oco_run_on_cells(fluid, OCO_PASS_redo, *pass);
    oco_fetch_records(fluid, slot, 1, false);
    status = oco_agree_on_record(fluid, slot, NULL, err);
    pass->round++;
  } while (!status && fluid->records[slot].peak[OCO_PEAK_ROUND] == pass->round);
  return status;
}
