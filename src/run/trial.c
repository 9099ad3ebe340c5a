#include "run/trial.h"
#include "driver/initial.h"
#include "driver/sample.h"
#include "packages/particles/parts.h"
#include "packages/settings.h"
#include "products/start_load.h"

typedef struct {
  oco_problem *problem;
  oco_start file; ///< zeros for a set-up
} source;

static oco_status set_block(oco_fluid *fluid, const oco_grid *grid, void *context, oco_error *err) {
  const source *from = context;
  if (from->file.file) return oco_start_load(&from->file, fluid, err);
  return oco_fluid_initialise(fluid, grid, from->problem, err);
}

oco_status oco_try_start(oco_plan *plan, int64_t *cells, oco_error *err) {
  *cells = 0;
  oco_fluid_options *fluid = &plan->config.fluid;
  const bool places = plan->problem->place && oco_all_settings(fluid)->is_on.particles &&
                      !(oco_start_contents(&plan->origin.file) >> OCO_MASSIVE & 1);
  oco_status status = places ? oco_try_placing(fluid, plan->problem, err) : OCO_OK;
  if (status != OCO_OK || plan->origin.kind == OCO_FROM_OUTDIR || fluid->no_gas) return status;
  source from = {.problem = plan->problem};
  const oco_start_state start = {.grid = &plan->config.grid,
                                 .options = fluid,
                                 .problem = plan->problem,
                                 .set = set_block,
                                 .context = &from,
                                 .unchecked = plan->origin.file.clock.t >= plan->config.tout};
  if (plan->origin.kind == OCO_FROM_INDIR)
    status = oco_start_reopen(MPI_COMM_SELF, &plan->origin.file, &from.file, err);
  if (status == OCO_OK) status = oco_plan_blame_start(plan, oco_check_sample(&start, cells, err), err);
  oco_start_close(&from.file);
  return status;
}
