#include "io/blocks.h"

oco_blocks oco_blocks_of(oco_box all, int64_t most, int axis) {
  oco_blocks blocks = {.all = all, .largest = 1};
  for (int turn = 2; turn >= 0; turn--) {
    const int a = (axis + turn) % 3;
    const int64_t extent = oco_box_extent(all, a), room = most / blocks.largest;
    int64_t width = 1;
    while (2 * width <= room) width *= 2;
    blocks.shape[a] = extent > 0 && extent <= room ? extent : width;
    blocks.largest *= blocks.shape[a];
    blocks.places.hi[a] = (extent + blocks.shape[a] - 1) / blocks.shape[a];
  }
  blocks.count = oco_box_count(blocks.places);
  return blocks;
}

oco_box oco_blocks_at(const oco_blocks *blocks, int64_t index) {
  oco_box box;
  for (int axis = 2; axis >= 0; axis--) {
    box.lo[axis] = blocks->all.lo[axis] + index % blocks->places.hi[axis] * blocks->shape[axis];
    box.hi[axis] = box.lo[axis] + blocks->shape[axis];
    index /= blocks->places.hi[axis];
  }
  return oco_box_intersect(box, blocks->all);
}

oco_box oco_box_at_origin(oco_box box) {
  return oco_box_of(oco_box_extent(box, 0), oco_box_extent(box, 1), oco_box_extent(box, 2));
}

oco_space oco_buffer_space(oco_view view) { return view.space == OCO_HOST ? OCO_HOST : OCO_PINNED; }

oco_view oco_view_in_file_order(oco_view model, void *memory, oco_space space) {
  const oco_box box = oco_box_at_origin(model.box);
  return (oco_view){.data = memory,
                    .type = model.type,
                    .space = space,
                    .rank = model.rank,
                    .box = box,
                    .stride = {box.hi[1] * box.hi[2], box.hi[2], 1}};
}
