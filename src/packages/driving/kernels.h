// The driving force in each cell. Its modes are first added up for each row, so that a cell has only those along x
// left.
#pragma once
#include "packages/kernels.h"

FN oco_driving_arguments driving_arguments(const oco_pass *pass) {
  oco_driving_arguments arguments;
  memcpy(&arguments, pass->arguments[settings_of(pass).driving.arguments], sizeof arguments);
  return arguments;
}

FN oco_complex complex_product(oco_complex a, oco_complex b) {
  return oco_complex_of(loose_mad(a.re, b.re, -a.im * b.im), loose_mad(a.re, b.im, a.im * b.re));
}

/// At the cell of that `index` along an axis, for so many `waves` across the box.
FN oco_complex phase_at(const oco_pass *pass, int axis, int waves, int64_t index) {
  const oco_complex *phases = driving_arguments(pass).phases[axis];
  oco_complex phase = phases[(waves < 0 ? -waves : waves) * pass->real.hi[axis] + index];
  if (waves < 0) phase.im = -phase.im;
  return phase;
}

FN oco_mode *modes_of_row(const oco_pass *pass, Site site) {
  const int64_t row = site.index[Z] * pass->real.hi[Y] + site.index[Y];
  return driving_arguments(pass).rows + row * (settings_of(pass).driving.waves[X] + 1);
}

/// The index along x stands for the number of waves.
FN void visit_driving_rows(const oco_pass *pass, int face, Site site, Notes *notes) {
  (void)face, (void)notes;
  const oco_box all = oco_box_of_modes(settings_of(pass).driving);
  const oco_mode *modes = driving_arguments(pass).modes;
  oco_mode sum = {{{0, 0}, {0, 0}, {0, 0}}};
  for (oco_index n = {site.index[X], 0, all.lo[Z]}; n.k < all.hi[Z]; n.k++)
    for (n.j = all.lo[Y]; n.j < all.hi[Y]; n.j++) {
      const oco_complex phase =
          complex_product(phase_at(pass, Y, (int)n.j, site.index[Y]), phase_at(pass, Z, (int)n.k, site.index[Z]));
      EACH_AXIS(axis) {
        const oco_complex term = complex_product(modes[oco_box_flatten(all, n)].along[axis], phase);
        sum.along[axis].re += term.re;
        sum.along[axis].im += term.im;
      }
    }
  modes_of_row(pass, site)[site.index[X]] = sum;
}

typedef struct {
  double along[3];
} DrivingForce;

FN DrivingForce driving_force(const oco_pass *pass, Site site) {
  const oco_mode *modes = modes_of_row(pass, site);
  DrivingForce f;
  EACH_AXIS(axis) f.along[axis] = modes[0].along[axis].re;
  for (int waves = 1; waves <= settings_of(pass).driving.waves[X]; waves++) {
    const oco_complex phase = phase_at(pass, X, waves, site.index[X]);
    EACH_AXIS(axis) {
      const oco_complex mode = modes[waves].along[axis];
      f.along[axis] = loose_mad(mode.re, phase.re, loose_mad(-mode.im, phase.im, f.along[axis]));
    }
  }
  return f;
}

FN void visit_driving_sums(const oco_pass *pass, int face, Site site, Notes *notes) {
  (void)face;
  const oco_step *step = &pass->step;
  const State u = load_cell(step, step->next, site.at);
  const DrivingForce f = driving_force(pass, site);
  double terms[OCO_DRIVING_SUMS] = {u.v[RHO]};
  EACH_AXIS(axis) {
    terms[OCO_SUM_M + axis] = u.v[VX + axis];
    terms[OCO_SUM_RHO_F + axis] = u.v[RHO] * f.along[axis];
    terms[OCO_SUM_RHO_F2] = loose_mad(terms[OCO_SUM_RHO_F + axis], f.along[axis], terms[OCO_SUM_RHO_F2]);
    terms[OCO_SUM_M_F] = loose_mad(u.v[VX + axis], f.along[axis], terms[OCO_SUM_M_F]);
  }
  note_sums(notes, OCO_DRIVING_SUMS, terms);
}

/// The kick leaves the heat as it is.
FN void drive(const oco_pass *pass, Cell *cell, Notes *notes) {
  const oco_kick kick = driving_arguments(pass).kick;
  const DrivingForce f = driving_force(pass, cell->site);
  State u = cell->u;
  double work = 0;
  EACH_AXIS(axis) {
    const double dv = kick.scale * (f.along[axis] - kick.mean[axis]), dm = u.v[RHO] * dv;
    work += (u.v[VX + axis] + dm / 2) * dv;
    u.v[VX + axis] += (real_t)dm;
  }
  u.v[E] += (real_t)work;
  note_sum(notes, settings_of(pass).driving.driving_work,
           cell_volume(&pass->step) * (ENERGY ? (double)u.v[E] - cell->u.v[E] : work));
  cell->u = u;
  cell->needs_limits |= settings_of(pass).floors.speed_ceiling > 0 || !is_valid(gas_of(&pass->step), u);
}

#define OCO_driving_KERNELS(CELL, PASS, PATCH_PASS) CELL(SOURCE, drive) PASS(driving_rows) PASS(driving_sums)
