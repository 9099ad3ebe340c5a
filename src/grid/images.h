// Which real values a rank's ghosts are images of. A pure function of the split, so a sender can work out what its
// neighbour expects.
#pragma once
#include <ocotillo/grid.h>

/// A box of ghosts, and where its values are.
typedef struct {
  oco_box ghosts;
  oco_index source; ///< the real index, on `rank`, of the box's lower corner
  int rank;
} oco_image;

/// The images are numbered from 0 up to this count, which is the same for all ranks and staggerings.
int64_t oco_image_count(const oco_geometry *geometry, int ghosts);

/// Gives one image, for a variable with these OCO_FACE_ flags. False if that number has none on this rank.
bool oco_image_find(const oco_geometry *geometry, int ghosts, int faces, int64_t number, oco_image *out);
