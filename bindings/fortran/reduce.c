// The module's oco_reduce, since Fortran cannot write a loop's body.
#include <ocotillo/field.h>
#include <ocotillo/loop.h>

#define REDUCTION(type)                                                                                                \
  OCO_LOOP(reduce_##type, (OCO_IN(type, u), OCO_EXACT_SUM(sum), OCO_MIN(least), OCO_MAX(most)),                        \
           { *sum = *least = *most = (double)OCO_AT(u, i, j, k); })
REDUCTION(double);
REDUCTION(float);
REDUCTION(int32_t);
REDUCTION(int64_t);

/// Any of the three results may be NULL.
static oco_status reduce(oco_range range, oco_view view, double *sum, double *least, double *most, oco_error *err) {
  static __typeof__(reduce_double) *const loops[] = {reduce_double, reduce_float, reduce_int32_t, reduce_int64_t};
  double unused[3];
  return loops[view.type](range, view, sum ? sum : unused, least ? least : unused + 1, most ? most : unused + 2, err);
}

oco_status oco_fortran_reduce_view(const oco_view *view, oco_error *err, double *sum, double *least, double *most) {
  return reduce(oco_within(NULL, view->box), *view, sum, least, most, err);
}

oco_status oco_fortran_reduce_field(const oco_field *field, int variable, oco_error *err, double *sum, double *least,
                                    double *most) {
  const oco_view view = oco_field_view(field, variable);
  if (!view.rank) return oco_fail(err, OCO_ERR_INPUT, "the field has no variable %d; they count from 0", variable);
  return reduce(oco_within(oco_field_grid(field), oco_field_owned(field, variable)), view, sum, least, most, err);
}
