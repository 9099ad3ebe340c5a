// Copies between views. The axes are put in the order that suits the memory, and a loop does the rest.
#include "grid/copy_loops.h"
#include "grid/view_check.h"
#include "utils/gpu.h"
#include <ocotillo/memory.h>
#include <pthread.h>
#include <stdlib.h>

/// By the types of the target and the source.
static oco_status (*const copiers[4][4])(oco_range, oco_view, oco_view, oco_error *) = {
    [OCO_DOUBLE] = {[OCO_DOUBLE] = copy_doubles, [OCO_FLOAT] = widen},
    [OCO_FLOAT] = {[OCO_DOUBLE] = narrow, [OCO_FLOAT] = copy_floats},
    [OCO_INT32] = {[OCO_INT32] = copy_int32s},
    [OCO_INT64] = {[OCO_INT64] = copy_int64s}};

/// Two views of one box, which starts at 0.
typedef struct {
  oco_view to, from;
} pair;

/// The distance between neighbours along an axis; the largest possible where there are none.
static int64_t step_along(const oco_view *view, int axis) {
  return view->box.hi[axis] > 1 ? llabs(view->stride[axis]) : INT64_MAX;
}

/// Of the axes from `first` on, moves the one that is fastest in `guide`, a view of the pair, to `first`.
static void bring_forward(pair *views, const oco_view *guide, int first) {
  int fastest = first;
  for (int axis = first + 1; axis < 3; axis++)
    if (step_along(guide, axis) < step_along(guide, fastest)) fastest = axis;
  views->to = oco_view_swap(views->to, first, fastest);
  views->from = oco_view_swap(views->from, first, fastest);
}

/// Whether the elements lie side by side, x fastest.
static bool is_dense(oco_view view) {
  int64_t step = 1;
  for (int axis = 0; axis < 3; step *= view.box.hi[axis++])
    if (view.box.hi[axis] > 1 && view.stride[axis] != step) return false;
  return true;
}

static pair part_of(pair views, oco_box box) {
  return (pair){oco_view_sub(views.to, box), oco_view_sub(views.from, box)};
}

/// Needs one backend that reaches both views, unless they are alike and dense.
static oco_status copy_directly(pair views, oco_error *err) {
  const bool on_gpu = views.to.space == OCO_DEVICE || views.from.space == OCO_DEVICE;
  // Rows follow the target, or what the GPU reads over the bus. The next axis is the other view's fastest: in a
  // transposition, neighbouring rows then use up each cache line that one of them has fetched.
  const bool follow_source = on_gpu && views.from.space == OCO_PINNED;
  bring_forward(&views, follow_source ? &views.from : &views.to, 0);
  bring_forward(&views, follow_source ? &views.to : &views.from, 1);

  const oco_range range = {.box = views.to.box, .backend = on_gpu ? OCO_BACKEND_GPU : OCO_BACKEND_CPU};
  const oco_status status = copiers[views.to.type][views.from.type](range, views.to, views.from, err);
  return status == OCO_OK && on_gpu ? oco_synchronize(err) : status;
}

enum { STAGE_BYTES = 4 << 20 };

/// Copies between device and pageable memory through `stage`, in as many pieces as that takes.
static oco_status copy_in_stages(pair views, void *stage, oco_error *err) {
  const int64_t *extent = views.to.box.hi;
  const oco_type type = (views.to.space == OCO_HOST ? views.to : views.from).type;
  int64_t piece[3], room = STAGE_BYTES / (int64_t)oco_type_size(type);
  for (int axis = 0; axis < 3; room /= piece[axis++]) piece[axis] = extent[axis] < room ? extent[axis] : room;

  oco_status status = OCO_OK;
  for (int64_t k = 0; k < extent[2]; k += piece[2])
    for (int64_t j = 0; j < extent[1]; j += piece[1])
      for (int64_t i = 0; i < extent[0] && status == OCO_OK; i += piece[0]) {
        const oco_box box = {{i, j, k}, {i + piece[0], j + piece[1], k + piece[2]}};
        const pair part = part_of(views, oco_box_intersect(box, views.to.box));
        const int64_t *size = part.to.box.hi;
        const oco_view between = oco_view_of(stage, type, OCO_PINNED, size[0], size[1], size[2]);
        status = copy_directly((pair){between, part.from}, err);
        if (status == OCO_OK) status = copy_directly((pair){part.to, between}, err);
      }
  return status;
}

/// Pinning memory takes longer than most copies, so one stage serves the whole process.
static oco_status copy_through_stage(pair views, oco_error *err) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static void *stage;
  pthread_mutex_lock(&lock);
  oco_status status = stage ? OCO_OK : oco_allocate(OCO_PINNED, STAGE_BYTES, &stage, err);
  if (status == OCO_OK) status = copy_in_stages(views, stage, err);
  pthread_mutex_unlock(&lock);
  return status;
}

static oco_status check(oco_view to, oco_view from, oco_error *err) {
  if (oco_view_flaw(to)) return oco_fail(err, OCO_ERR_INPUT, "the target of a copy %s", oco_view_flaw(to));
  if (oco_view_flaw(from)) return oco_fail(err, OCO_ERR_INPUT, "the source of a copy %s", oco_view_flaw(from));
  if (!copiers[to.type][from.type])
    return oco_fail(err, OCO_ERR_INPUT, "cannot copy a view of %s to one of %s", oco_type_name(from.type),
                    oco_type_name(to.type));
  for (int axis = 0; axis < 3; axis++)
    if (oco_box_extent(to.box, axis) != oco_box_extent(from.box, axis))
      return oco_fail(err, OCO_ERR_INPUT, "cannot copy a view of %s to one of %s: their extents differ",
                      oco_box_describe(from.box).text, oco_box_describe(to.box).text);
  if ((to.space == OCO_DEVICE || from.space == OCO_DEVICE) && !oco_gpu_in_use())
    return oco_fail(err, OCO_ERR_DEVICE, "cannot copy a view in device memory: no GPU is in use");
  return OCO_OK;
}

oco_status oco_view_copy(oco_view to, oco_view from, oco_error *err) {
  const oco_status status = check(to, from, err);
  if (status != OCO_OK || oco_box_count(to.box) == 0) return status;

  pair views = {oco_view_sub(to, to.box), oco_view_sub(from, from.box)};
  if (to.space != OCO_DEVICE && from.space != OCO_DEVICE) return copy_directly(views, err);

  for (int axis = 0; axis < 2; axis++) bring_forward(&views, to.space == OCO_DEVICE ? &views.from : &views.to, axis);
  if (to.type == from.type && is_dense(views.to) && is_dense(views.from))
    return oco_copy(views.to.data, views.from.data, oco_box_count(to.box) * oco_type_size(to.type), err);
  return to.space == OCO_HOST || from.space == OCO_HOST ? copy_through_stage(views, err) : copy_directly(views, err);
}
