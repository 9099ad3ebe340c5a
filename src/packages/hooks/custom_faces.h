// The passes that ask the problem's boundary hook for the ghosts of custom faces.
#pragma once
#include "kernels/passes/boundary.h"
#include "packages/hooks/gas.h"

FN double *field_along(oco_gas *gas, int axis) {
  if (axis == X) return &gas->bx;
  return axis == Y ? &gas->by : &gas->bz;
}

FN double face_coordinate(const oco_mesh *mesh, int axis, int64_t index) {
  return mesh->lower[axis] + (double)index * mesh->spacing[axis];
}

FN oco_point ghost_point(const oco_step *step, Site site) {
  return point_at(step, site, step->tick->t + step->stage.start * step->tick->dt, step->tick->dt);
}

/// From a cell's centre to that of its lower or `upper` face.
FN oco_point moved_to_face(const oco_mesh *mesh, oco_point at, int axis, int upper) {
  if (axis == X) at.x = face_coordinate(mesh, X, at.i + upper);
  if (axis == Y) at.y = face_coordinate(mesh, Y, at.j + upper);
  if (axis == Z) at.z = face_coordinate(mesh, Z, at.k + upper);
  return at;
}

/// Asks the boundary hook for B at the centre of each face. It sees that component as it is on the matching faces.
FN void visit_custom_field(const oco_pass *pass, int face, Site site, Notes *notes) {
  (void)notes;
  if (!MHD) return;
  const oco_step *step = &pass->step;
  const Ghost ghost = ghost_at(step, face, site);
  for (int own = 0; own < 6; own++) {
    const int axis = own / 2, upper = own % 2;
    if (!writes_face(pass, ghost, axis, upper)) continue;
    oco_gas edge = load_gas(step, step->old, ghost.edge), mirror = load_gas(step, step->old, ghost.mirror);
    *field_along(&edge, axis) = continued_face(step, ghost, axis, upper);
    *field_along(&mirror, axis) = old_face(step, ghost.mirror, axis, axis == ghost.axis ? !upper : upper);
    oco_point at = ghost_point(step, site);
    if (axis < scheme_of(step).dimensions) at = moved_to_face(&step->mesh, at, axis, upper);
    oco_gas gas = edge;
    HOOK(pass, boundary)(step->setup, at, face, &edge, &mirror, &gas);
    store_face(step, site, axis, upper, (real_t)*field_along(&gas, axis));
  }
}

/// Asks the boundary hook for the gas. With MHD the ghost's faces must have their B by now.
FN void visit_custom(const oco_pass *pass, int face, Site site, Notes *notes) {
  const oco_step *step = &pass->step;
  const Ghost ghost = ghost_at(step, face, site);
  const oco_gas edge = load_gas(step, step->old, ghost.edge), mirror = load_gas(step, step->old, ghost.mirror);
  oco_gas gas = edge;
  HOOK(pass, boundary)(step->setup, ghost_point(step, site), face, &edge, &mirror, &gas);
  normalise_species(gas.scalar, scheme_of(step).species);
  store_gas(step, step->old, site, state_of_gas(step, &gas, load_cell(step, step->old, site.at)));
  EACH_SCALAR(step, n) store_fraction(step, step->old, site, &gas, n);
  if (!is_physical(step, &gas) && is_physical(step, &edge) && is_physical(step, &mirror))
    note_fault(notes, settings_of(pass).hooks.boundary_fault, step, site, fault_in(step, &gas));
}

/// Asks the boundary hook what the first ghost will hold when the step has ended, with `next` as the state then. The
/// next step must suit that gas too, and the scalars' ranges must hold it.
FN void visit_inflow(const oco_pass *pass, int face, Site site, Notes *notes) {
  const oco_step *step = &pass->step;
  const oco_gas edge = load_gas(step, step->next, ghost_at(step, face, site).edge);
  oco_gas gas = edge;
  HOOK(pass, boundary)(step->setup, point_at(step, site, pass->record->end, step->tick->dt), face, &edge, &edge, &gas);
  if (!is_physical(step, &gas)) return; // the step that meets it will say so
  normalise_species(gas.scalar, scheme_of(step).species);
  State u = uniform_state(0);
  if (MHD)
    EACH_AXIS(axis) u.v[BX + axis] = (real_t)*field_along(&gas, axis);
  u = state_of_gas(step, &gas, u);
  const Vector rates = crossing_rates(gas_of(step), scheme_of(step).dimensions, u);
  EACH_AXIS(axis) {
    if (axis != face / 2) continue;
    note_maximum(notes, OCO_GHOST_RATE, rates.v[axis]);
    if (fmax(pass->cfl, OCO_GHOST_CFL) <= pass->limiting_step * rates.v[axis])
      note_fault(notes, OCO_LIMITING_CELL, step, site, OCO_BY_GHOSTS);
  }
  EACH_SCALAR(step, n) note_fraction(step, n, (real_t)(gas.rho * gas.scalar[n]), u.v[RHO], notes);
}
