// The passes that find the unsound cells of `next`, and take their step again with first-order fluxes.
#pragma once
#include "kernels/passes/notes.h"
#include "kernels/physics/cellwise.h"

/// A stencil is a cell's neighbours beyond each face, in the order of the faces, and then the cell itself.
enum { SELF = 6 };

FN bool is_in_stencil(const oco_step *step, int member) {
  return member == SELF || member < 2 * scheme_of(step).dimensions;
}

FN Site stencil_member(const oco_step *step, Site site, int member) {
  return member == SELF ? site : site_along(step, site, member / 2, member % 2 ? 1 : -1);
}

FN int32_t *flag_of(const oco_pass *pass, Site site) {
  return pass->flags + site.index[X] + site.index[Y] * pass->flag_stride[Y] + site.index[Z] * pass->flag_stride[Z];
}

/// Flags that this round raises count only from the next one on.
FN bool is_flagged(const oco_pass *pass, Site site) {
  const int32_t round = *flag_of(pass, site);
  return round > 0 && round <= pass->round;
}

/// Whether the flux through one of a cell's faces is of first order.
FN bool is_first_order(const oco_pass *pass, Site site, int face) {
  return pass->flags && (is_flagged(pass, site) || is_flagged(pass, stencil_member(&pass->step, site, face)));
}

/// The first member of the stencil whose flag is new in this round, or -1 if the cell need not be redone.
FN int first_new_flag(const oco_pass *pass, Site site) {
  UNROLL for (int member = 0; member <= SELF; member++) {
    if (is_in_stencil(&pass->step, member) && *flag_of(pass, stencil_member(&pass->step, site, member)) == pass->round)
      return member;
  }
  return -1;
}

FN void visit_flag(const oco_pass *pass, int face, Site site, Notes *notes) {
  (void)face;
  const oco_step *step = &pass->step;
  const bool failed = !is_sound(gas_of(step), load_cell(step, step->next, site.at));
  *flag_of(pass, site) = failed;
  note_sum(notes, OCO_SUM_REPAIRS, failed);
}

FN void visit_redo(const oco_pass *pass, int face, Site site, Notes *notes) {
  if (first_new_flag(pass, site) < 0) return;
  unsigned first_order = 0;
  for (face = 0; face < 2 * scheme_of(&pass->step).dimensions; face++)
    first_order |= (unsigned)is_first_order(pass, site, face) << face;
  if (!redo_cell(&pass->step, site, first_order).failed || *flag_of(pass, site)) return;
  *flag_of(pass, site) = pass->round + 1;
  note_sum(notes, OCO_SUM_REPAIRS, 1);
  note_peak(notes, OCO_PEAK_ROUND, pass->round + 1);
}
