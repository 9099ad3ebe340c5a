// Cuts a box into blocks, so that an array of any size passes through a small buffer.
#pragma once
#include <ocotillo/view.h>

/// The elements in a block that passes through memory, and in one that is compressed on its own.
enum { OCO_BLOCK_ELEMENTS = 1 << 22, OCO_CHUNK_ELEMENTS = 1 << 17 };

typedef struct {
  oco_box all;
  int64_t shape[3]; ///< of every block but those at the upper ends
  int64_t largest;  ///< the elements of that shape
  oco_box places;   ///< one index a block
  int64_t count;
} oco_blocks;

/// Cuts `axis` first, and the next axes only if one plane has more than `most` elements. So with axis 0, each block is
/// one stretch of an array in file order. Smaller blocks nest in larger ones.
oco_blocks oco_blocks_of(oco_box all, int64_t most, int axis);
oco_box oco_blocks_at(const oco_blocks *blocks, int64_t index);

/// The extents of `box`, starting from 0.
oco_box oco_box_at_origin(oco_box box);

/// The kind of host memory that copies to and from `view` fastest.
oco_space oco_buffer_space(oco_view view);

/// `memory` as an array like `model`, starting from 0 and in file order: without gaps, and z fastest.
oco_view oco_view_in_file_order(oco_view model, void *memory, oco_space space);
