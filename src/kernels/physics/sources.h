// The source terms that belong to both stages of a step.
#pragma once
#include "kernels/physics/mesh.h"

#ifdef __CUDACC__
__device__ oco_vector oco_hook_gravity(const oco_setup *setup, oco_point at);
#define GRAVITY_HOOK(step) oco_hook_gravity
#else
#define GRAVITY_HOOK(step) (step)->gravity_hook
#endif

/// The predictor or the corrector.
typedef struct {
  bool second;
  scalar span, h; ///< the time that it advances the old state by; that over the cell size along x
} Stage;

FN Stage stage_of(const oco_step *step, bool second) {
  const scalar span = (scalar)(second ? step->tick->dt : step->tick->dt / 2);
  const Stage stage = {second, span, span * gas_of(step).inv_spacing[X]};
  return stage;
}

typedef struct {
  real v[3];
} Vector;

/// Gravity in the middle of a stage. A ghost feels what its image does, mirrored, or mass would cross a wall.
FN Vector acceleration(const oco_step *step, Stage stage, Site site) {
  Vector g = {{splat(0), splat(0), splat(0)}};
  for (int l = 0; l < LANES && l < site.count; l++) {
    int64_t global[3];
    int sign[3] = {1, 1, 1};
    EACH_AXIS(axis) {
      const int64_t index = site.index[axis] + (axis == X ? l : 0);
      global[axis] = stage.second ? step->mesh.offset[axis] + index // has no ghosts
                                  : image_index(&step->mesh, axis, index, true, &sign[axis]);
    }
    double pull[3] = {step->gravity[X], step->gravity[Y], step->gravity[Z]};
    if (scheme_of(step).gravity_hook) {
      const double t = step->tick->t, dt = step->tick->dt, middle = t + dt / (stage.second ? 2 : 4);
      const oco_vector own = GRAVITY_HOOK(step)(step->setup, global_point(&step->mesh, global, middle, dt));
      pull[X] += own.x;
      pull[Y] += own.y;
      pull[Z] += own.z;
    }
    EACH_AXIS(axis) g.v[axis] = with_lane(g.v[axis], l, (scalar)(sign[axis] < 0 ? -pull[axis] : pull[axis]));
  }
  return g;
}

/// The trapezoidal rule from `old` to `u`, so that free fall keeps its heat.
FN State with_gravity(Stage stage, Vector g, State old, State u) {
  const real mass = old.v[RHO] + u.v[RHO], half_span = splat(stage.span / 2);
  real momentum[3];
  EACH_AXIS(axis) {
    u.v[VX + axis] = mad(half_span * mass, g.v[axis], u.v[VX + axis]);
    momentum[axis] = old.v[VX + axis] + u.v[VX + axis];
  }
  u.v[E] = mad(half_span, dot3(momentum, g.v), u.v[E]);
  return u;
}

/// Adds what enters along a further axis to what enters along those before it. With equal cell sizes this is a plain
/// sum, so x and y may trade places.
FN real add_inflow(Gas gas, int axis, real so_far, real more) {
  return axis == X ? more : mad(more, splat(gas.aspect[axis]), so_far);
}

/// The work of compression that the thermal energy gains, from the old state in both stages.
FN real compression_work(const oco_step *step, Stage stage, int64_t at) {
  const Gas gas = gas_of(step);
  real squeeze = splat(0);
  EACH_AXIS(axis) {
    if (axis >= scheme_of(step).dimensions) break;
    const scalar *rho = variable(step, step->old, RHO) + at, *m = variable(step, step->old, VX + axis) + at;
    const int64_t s = stride_along(step, axis);
    squeeze =
        add_inflow(gas, axis, squeeze, quotient(load(m - s), load(rho - s)) - quotient(load(m + s), load(rho + s)));
  }
  return stage.h / 2 * primitive(gas, load_cell(step, step->old, at)).v[P] * squeeze;
}
