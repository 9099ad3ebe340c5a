#include "run/simulation.h"
#include "driver/initial.h"
#include "grid/grid.h"
#include "products/start_load.h"
#include "run/budget.h"
#include <string.h>

oco_status oco_device_in_use(oco_backend backend, oco_device_info *out, oco_error *err) {
  if (backend == OCO_BACKEND_GPU) return oco_gpu_describe(oco_placement_of_rank().device, out, err);
  *out = oco_cpu_describe();
  return OCO_OK;
}

static oco_status require_memory(const oco_plan *plan, oco_backend backend, oco_error *err) {
  const oco_placement place = oco_placement_of_rank();
  const int sharers = backend == OCO_BACKEND_GPU ? place.ranks_on_gpu : place.ranks_on_node;
  oco_device_info device;
  oco_status status = oco_device_in_use(backend, &device, err);
  if (status == OCO_OK) status = oco_budget_require(plan, backend, (double)device.free_bytes / sharers, err);
  return oco_agree(plan->comm, status, err);
}

oco_status oco_simulation_start(oco_simulation *simulation, oco_error *err) {
  oco_plan *plan = &simulation->plan;
  oco_grid_options grid = plan->config.grid;
  oco_status status = oco_backend_select(plan->comm, grid.backend, &grid.backend, err);
  if (status == OCO_OK) status = require_memory(plan, grid.backend, err);
  if (status == OCO_OK)
    status = oco_grid_create_with_self(plan->comm, &grid, plan->config.message_self, &simulation->grid, err);
  if (status == OCO_OK)
    status = oco_fluid_create(simulation->grid, &plan->config.fluid, plan->problem, &simulation->fluid, err);
  if (status != OCO_OK) return status;
  if (plan->origin.kind != OCO_FROM_SETUP)
    status = oco_start_load(&plan->origin.file, simulation->fluid, err);
  else if (plan->problem->initial && !plan->config.fluid.no_gas)
    status = oco_fluid_initialise(simulation->fluid, simulation->grid, plan->problem, err);
  if (plan->origin.kind == OCO_FROM_INDIR) *oco_fluid_state(simulation->fluid)->requests.stop = 0; // it goes on
  simulation->exposed = true;
  oco_fluid_state(simulation->fluid)->clock = plan->origin.file.clock;
  if (status == OCO_OK)
    status = oco_fluid_complete_start(simulation->fluid, oco_start_contents(&plan->origin.file), err);
  if (status == OCO_OK) status = oco_fluid_end_step(simulation->fluid, err);
  memcpy(plan->config.fluid.boundary, oco_fluid_state(simulation->fluid)->options.boundary,
         sizeof plan->config.fluid.boundary);
  return status;
}

oco_status oco_simulation_prepare(oco_simulation *simulation, oco_error *err) {
  MPI_Allreduce(MPI_IN_PLACE, &simulation->exposed, 1, MPI_C_BOOL, MPI_LOR, oco_grid_comm(simulation->grid));
  return simulation->exposed ? oco_fluid_prepare(simulation->fluid, err) : OCO_OK;
}

oco_status oco_simulation_advance(oco_simulation *simulation, oco_goal goal, const oco_observer *observer,
                                  oco_error *err) {
  const oco_state *state = oco_fluid_state(simulation->fluid);
  const oco_clock *clock = &state->clock;
  const int64_t first = clock->step;
  oco_status status = oco_simulation_prepare(simulation, err);
  for (bool stop = false;
       status == OCO_OK && !stop && (state->ending_is_due || (clock->t < goal.time && clock->step < goal.step));) {
    int request = 0;
    const oco_goal pause = observer ? observer->before(observer->context, &request) : goal;
    const int64_t last = pause.step < goal.step ? pause.step : goal.step;
    status = oco_fluid_advance(simulation->fluid, fmin(pause.time, goal.time), last - clock->step, &request, err);
    if (status == OCO_OK && observer) status = observer->after(observer->context, request, &stop, err);
    stop |= oco_is_stopped(state);
  }
  // A view lasts until the next step, so the state stays exposed until one has been taken.
  simulation->exposed = status != OCO_OK || (simulation->exposed && clock->step == first);
  return status;
}

void oco_simulation_free(oco_simulation *simulation) {
  oco_fluid_destroy(simulation->fluid);
  oco_grid_destroy(simulation->grid);
  oco_plan_free(&simulation->plan);
}
