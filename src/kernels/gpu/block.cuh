// A thread's place in a sweep, and how it passes values to its neighbours. tile.h describes the blocks.
#pragma once
#include "kernels/gpu/tile.h"
#include "kernels/physics/riemann.h"
#include "kernels/physics/update.h"

enum { MARCH = DIMENSIONS - 1 };
static constexpr oco_scheme chosen = SCHEME;

/// A cell's Side serves all its faces in the predictor, and it has an edge for each in the corrector.
template <bool SECOND> struct OfferOf { typedef Side type; };
template <> struct OfferOf<true> { typedef State type; };
template <bool SECOND> using Offer = typename OfferOf<SECOND>::type;

// These visit the numbers that are worth passing on, as many as tile.h counts.
template <class Visit> FN void each_value(real &x, Visit visit) { visit(x); }

template <class Visit> FN void each_value(State &edge, Visit visit) {
  EACH(q)
    if (!MHD || q != BN) visit(edge.v[q]);
}

template <class Visit> FN void each_value(Side &side, Visit visit) {
  EACH(q)
    if (!MHD || q != P) visit(side.w.v[q]);
  if (MHD || DUAL) visit(side.thermal);
  if (!MHD) visit(side.c), visit(side.weight);
}

template <class Visit> FN void each_value(Flux &flux, Visit visit) {
  EACH(q)
    if (!is_magnetic(q)) visit(flux.f.v[q]);
  if (chosen.scalars) visit(flux.weights.left), visit(flux.weights.right);
}

// What the threads one cell to the west and to the east hold. Like every shuffle, these need the whole warp.
template <class T> FN T from_west(T held) {
  each_value(held, [](real &x) { x = __shfl_up_sync(~0U, x, 1); });
  return held;
}

template <class T> FN T from_east(T held) {
  each_value(held, [](real &x) { x = __shfl_down_sync(~0U, x, 1); });
  return held;
}

extern __shared__ __align__(16) scalar shared_values[];

template <bool SECOND> struct Block {
  static constexpr oco_tile predictor = PREDICTOR_TILE, corrector = CORRECTOR_TILE;
  static constexpr int width = SECOND ? corrector.width : predictor.width;
  static constexpr int rows = SECOND ? corrector.rows : predictor.rows;
  static constexpr int resident = SECOND ? corrector.blocks : predictor.blocks;
  static constexpr int parked = SECOND ? corrector.parked : predictor.parked;
  static constexpr int threads = width * (rows + (DIMENSIONS < 3 ? 0 : 1 + MHD));

  /// Shared memory has slots of one value for each thread. These take that of the thread `row` rows above this one.
  FN scalar *slot(int number, int row) {
    return shared_values + number * threads + (threadIdx.y + row) * width + threadIdx.x;
  }

  template <class T> FN void put(int first_slot, T held, int row = 0) {
    each_value(held, [&](real &x) { *slot(first_slot++, row) = x; });
  }

  template <class T> FN T get(int first_slot, int row = 0) {
    T held = {};
    each_value(held, [&](real &x) { x = *(volatile scalar *)slot(first_slot++, row); });
    return held;
  }
};

/// The NUMBERth state that a thread carries along its march, in registers or parked in shared memory.
template <bool SECOND, int NUMBER, class T> struct Carried {
  static constexpr bool parked = NUMBER < Block<SECOND>::parked;
  T held = {};

  FN int first_slot() { return oco_mail_values(chosen, SECOND) + oco_parked_values(chosen, SECOND, NUMBER); }
  __device__ __forceinline__ void put(T value) {
    if (parked)
      Block<SECOND>::put(first_slot(), value);
    else
      held = value;
  }
  __device__ __forceinline__ T get() const { return parked ? Block<SECOND>::template get<T>(first_slot()) : held; }
};

/// A thread's share of a launch.
struct Column {
  Site site;   ///< its first cell, or a harmless one if it has none
  int layers;  ///< how many cells it has
  bool writes; ///< it is neither on the rim nor past the end
};

/// In 3D the rows of tiles are laid end to end, each with its two rim cells, so that only the very last block has lanes
/// to spare. `first_row` is the row of a block's first threads, counted from the first that it updates.
template <bool SECOND> FN Column column_of(const oco_step *step, oco_span span, int first_row) {
  typedef Block<SECOND> B;
  const int tx = threadIdx.x, row = first_row + threadIdx.y;
  const unsigned length = span.hi[X] - span.lo[X] + 2;
  const unsigned piece = DIMENSIONS == 3 ? blockIdx.x : blockIdx.x * B::rows + row, place = piece * (B::width - 2) + tx;
  int index[3] = {span.lo[X] - 1 + (int)(place % length), 0, 0};
  bool writes = tx > 0 && tx < B::width - 1 && index[X] >= span.lo[X] && index[X] < span.hi[X];
  if (DIMENSIONS == 3) {
    const int j = span.lo[Y] + (int)(place / length) * B::rows + row;
    writes = writes && row >= 0 && row < B::rows && j < span.hi[Y];
    index[Y] = min(j, span.hi[Y]);
  } else {
    writes = writes && place < length;
  }
  if (DIMENSIONS > 1) index[MARCH] = span.lo[MARCH] + blockIdx.y * span.layers;
  const int layers = DIMENSIONS > 1 ? min(span.layers, span.hi[MARCH] - index[MARCH]) : 1;
  return {site_at(step, index[X], index[Y], index[Z]), layers, writes};
}

/// The cell `cells` further along `axis`.
FN Site stepped(const oco_step *step, Site site, int axis, int cells) {
  site.index[axis] += cells;
  site.at += cells * stride_along(step, axis);
  return site;
}

FN void prefetch_cell(const oco_step *step, const void *array, int64_t at) {
  UNROLL for (int q = 0; q < NVAR + (chosen.scalars < 2 ? chosen.scalars : 2);
              q++) asm volatile("prefetch.global.L1 [%0];" ::"l"(variable(step, array, q) + at));
}
