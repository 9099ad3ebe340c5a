// How a sweep's march along the last axis is shared out, between a GPU's blocks or a CPU's threads.
#pragma once
#include <stdint.h>

/// How many pieces of at most `largest` cover `extent`.
static inline int64_t oco_pieces(int64_t extent, int64_t largest) { return (extent + largest - 1) / largest; }

typedef struct {
  int64_t extent, columns;
  int workers;               ///< that run at once
  double overhead;           ///< of each piece, in layers' work
  int64_t shortest, longest; ///< the lengths to try; the first is always allowed
} oco_march;

/// The length of piece that ends soonest: one whose last round of workers is nearly full.
static inline int64_t oco_piece_length(oco_march march) {
  int64_t best = march.shortest;
  double least = -1;
  for (int64_t layers = march.shortest; layers <= march.longest && layers <= march.extent; layers++) {
    const int64_t rounds = oco_pieces(march.columns * oco_pieces(march.extent, layers), march.workers);
    const double cost = (double)rounds * ((double)layers + march.overhead);
    if (least < 0 || cost < least) {
      least = cost;
      best = layers;
    }
  }
  return best;
}
