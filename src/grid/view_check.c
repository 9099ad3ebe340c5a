#include "grid/view_check.h"
#include <inttypes.h>
#include <stdio.h>

const char *oco_view_flaw(oco_view view) {
  if (view.rank < 1 || view.rank > 3)
    return "has no rank from 1 to 3, as when a sub-view reaches outside its parent or a field has no such variable";
  if ((unsigned)view.type > OCO_INT64) return "has an unknown type";
  if ((unsigned)view.space > OCO_MANAGED) return "has an unknown memory space";
  for (int axis = view.rank; axis < 3; axis++)
    if (oco_box_extent(view.box, axis) > 1) return "extends along an axis beyond its rank";
  if (!view.data && oco_box_count(view.box) > 0) return "has no data";
  return NULL;
}

const char *oco_type_name(oco_type type) {
  static const char *const names[] = {
      [OCO_DOUBLE] = "double", [OCO_FLOAT] = "float", [OCO_INT32] = "int32_t", [OCO_INT64] = "int64_t"};
  return names[type];
}

oco_box_text oco_box_describe(oco_box box) {
#define SPAN "[%" PRId64 ", %" PRId64 ")"
  oco_box_text out;
  snprintf(out.text, sizeof out.text, SPAN " x " SPAN " x " SPAN, box.lo[0], box.hi[0], box.lo[1], box.hi[1], box.lo[2],
           box.hi[2]);
  return out;
}
