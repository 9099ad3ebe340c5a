// The passes of first-order flux correction. They flag the cells of `next` that are not valid, or whose scalars have
// left their range, and take the step again around them with donor-cell fluxes.
#pragma once
#include "kernels/atomics.h"
#include "kernels/passes/notes.h"
#include "kernels/stage/cellwise.h"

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

/// A flag holds two rounds, each 0 or that from which the cell's faces are of first order: for all the gas, or for the
/// scalars alone, which leaves the flow as it is. These are their places, in bits.
enum { GAS = 0, SCALARS = 16 };

FN int round_of(const oco_pass *pass, Site site, int what) { return *flag_of(pass, site) >> what & OCO_LAST_ROUND; }

/// Flags that this round raises count only from the next one on.
FN bool is_flagged(const oco_pass *pass, Site site, int what) {
  const int round = round_of(pass, site, what);
  return round > 0 && round <= pass->round;
}

FN bool is_newly_flagged(const oco_pass *pass, Site site) {
  return round_of(pass, site, GAS) == pass->round || round_of(pass, site, SCALARS) == pass->round;
}

FN bool is_flagged_face(const oco_pass *pass, Site site, int face, int what) {
  return pass->flags &&
         (is_flagged(pass, site, what) || is_flagged(pass, stencil_member(&pass->step, site, face), what));
}

/// The first member of the stencil whose flag is new in this round, or -1 if the cell need not be redone.
FN int first_new_flag(const oco_pass *pass, Site site) {
  UNROLL for (int member = 0; member <= SELF; member++) {
    if (is_in_stencil(&pass->step, member) && is_newly_flagged(pass, stencil_member(&pass->step, site, member)))
      return member;
  }
  return -1;
}

FN void visit_flag(const oco_pass *pass, int face, Site site, Notes *notes) {
  (void)face;
  const oco_step *step = &pass->step;
  const State u = load_cell(step, step->next, site.at);
  const bool failed = !is_valid(gas_of(step), u);
  bool strayed = false;
  for (int n = 0; n < scheme_of(step).scalars; n++)
    strayed |= is_stray(step->ranges[n], load_centred(step, step->next, site.at, NVAR + n), u.v[RHO]);
  *flag_of(pass, site) = failed << GAS | strayed << SCALARS;
  note_sum(notes, OCO_REPAIRS, failed);
  if (failed || strayed) note_maximum(notes, OCO_REPAIR_ROUND, 1);
}

FN void raise_flag(const oco_pass *pass, Site site, int what, Notes *notes) {
  *flag_of(pass, site) |= (pass->round + 1) << what;
  note_sum(notes, OCO_REPAIRS, what == GAS);
  note_maximum(notes, OCO_REPAIR_ROUND, pass->round + 1);
}

/// On a GPU a team of threads visits the cell.
FN void visit_redo(const oco_pass *pass, int face, Site site, Notes *notes) {
  if (first_new_flag(pass, site) < 0) return;
  unsigned first_order = 0, upwind = 0;
  for (face = 0; face < 2 * scheme_of(&pass->step).dimensions; face++) {
    first_order |= (unsigned)is_flagged_face(pass, site, face, GAS) << face;
    upwind |= (unsigned)is_flagged_face(pass, site, face, SCALARS) << face;
  }
  const CellFluxes fluxes = fluxes_around(&pass->step, site, first_order);
  if (!leads_team()) return;
  const Redone cell = redo_cell(&pass->step, site, &fluxes, first_order | upwind);

  // An earlier stage of Runge-Kutta has sped the gas up beyond the step, if even first order empties a cell.
  const bool is_empty = !(load_centred(&pass->step, pass->step.next, site.at, RHO) > 0);
  if (oco_has_euler_stages(scheme_of(&pass->step)) && is_empty && is_flagged(pass, site, GAS))
    raise_atomically(&pass->step.verdict->courant, 2);
  if (round_of(pass, site, GAS) || pass->round == OCO_LAST_ROUND) return;
  const bool upwinded = round_of(pass, site, SCALARS);
  if (cell.failed || (cell.strayed && upwinded && cell.overdrawn))
    raise_flag(pass, site, GAS, notes);
  else if (cell.strayed && !upwinded)
    raise_flag(pass, site, SCALARS, notes);
}

#ifdef __CUDACC__
/// Visits the cells that the sweep has listed. Its box takes in the rows' padding, so that places are offsets.
FN void visit_flag_listed(const oco_pass *pass, int face, Site site, Notes *notes) {
  const oco_index at = {site.index[X], site.index[Y], site.index[Z]};
  if (oco_box_contains(pass->real, at)) visit_flag(pass, face, site, notes);
}

/// A new flag lists those cells of its stencil that it is the first to call for.
FN void list_around(const oco_pass *pass, Site site) {
  UNROLL for (int member = 0; member <= SELF; member++) {
    if (!is_in_stencil(&pass->step, member)) continue;
    const Site cell = stencil_member(&pass->step, site, member);
    const oco_index at = {cell.index[X], cell.index[Y], cell.index[Z]};
    if (!oco_box_contains(pass->real, at) || first_new_flag(pass, cell) != (member == SELF ? SELF : member ^ 1))
      continue;
    append(pass->list, oco_box_flatten(pass->real, at));
  }
}

/// Visits the flags, ghosts included. Its box is the first of OCO_FLAG_BANDS along y, and a visit takes one flag of
/// each.
FN void visit_list(const oco_pass *pass, int, Site site, Notes *) {
  const int64_t rows = oco_box_extent(pass->box[0], Y), end = pass->real.hi[Y] + (DIMENSIONS > 1);
  const auto in_band = [&](int band) { return site_along(&pass->step, site, Y, band * rows); };
  unsigned bands = 0;
  UNROLL for (int band = 0; band < OCO_FLAG_BANDS; band++) {
    const bool exists = in_band(band).index[Y] < end;
    bands |= (exists & is_newly_flagged(pass, in_band(exists ? band : 0))) << band;
  }
  for (; bands; bands &= bands - 1) list_around(pass, in_band(__ffs(bands) - 1));
}
#endif
