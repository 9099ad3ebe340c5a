// How a thread reads a stage's input around the cell that its march has reached.
#pragma once
#include "kernels/gpu/block.cuh"

FN void prefetch_scalars(const oco_step *step, const void *array, int64_t at) {
  UNROLL for (int n = 0; n < chosen.scalars; n++) prefetch(variable(step, array, NVAR + n) + at);
}

FN void prefetch_cell(const oco_step *step, const void *array, int64_t at) {
  prefetch_gas(step, array, at, RHO);
  prefetch_scalars(step, array, at);
}

/// The plain form reads global memory.
template <oco_sweep_kind KIND, bool STAGED = (Block<KIND>::tile().lead > 0)> struct Window {
  const oco_step *step;
  Site site;    // this cell
  int64_t last; // the offset of the last in the column whose faces are solved

  /// Starts `early` layers before the column, with the threads `first_row` rows into the tile.
  METHOD Window(const oco_step *owner, oco_span, Column column, int early, int)
      : step(owner), site(site_along(owner, column.site, MARCH, -early)),
        last(column.site.at + column.layers * stride_along(owner, MARCH)) {}

  METHOD const void *input() const { return input_of(step, oco_reconstructs(KIND)); }

  METHOD real value(int q, int x, int y, int z) const {
    return __ldg(variable(step, input(), q) + site.at + x + y * stride_along(step, Y) + z * stride_along(step, Z));
  }

  /// Call this once no thread will read the layers behind this one again.
  METHOD void request() const {
    const int64_t ahead = (1 + oco_reads_above(chosen, KIND)) * stride_along(step, MARCH);
    if (DIMENSIONS > 1 && site.at < last) prefetch_cell(step, input(), site.at + ahead);
  }

  /// Moves on by a layer, which the threads may read after a barrier.
  METHOD void advance() { site = site_along(step, site, MARCH, 1); }
};

/// Starts to copy two values to shared memory. Only 16 bytes at once can bypass the first-level cache.
FN void start_copy(real_t *to, const real_t *from) {
  const unsigned address = (unsigned)__cvta_generic_to_shared(to);
  if constexpr (!SINGLE)
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(from));
  else
    asm volatile("cp.async.ca.shared.global [%0], [%1], 8;" ::"r"(address), "l"(from));
}

/// With a lead, the block copies each layer to a ring in shared memory while it works on those before.
template <oco_sweep_kind KIND> struct Window<KIND, true> {
  typedef Block<KIND> B;
  static constexpr int below = oco_reads_below(chosen, KIND), above = oco_reads_above(chosen, KIND);
  static constexpr int layers = oco_window_layers(chosen, KIND, B::tile()), lead = B::tile().lead;
  static constexpr int behind = layers - above - lead, width = oco_window_width(chosen, KIND, B::tile());
  static constexpr int cells = oco_window_layer_cells(chosen, KIND, B::tile());
  static constexpr int copies = (cells / 2 + B::threads - 1) / B::threads;

  const oco_step *step;
  Site site;            // this cell
  const real_t *source; // the first cell of the next layer to copy
  int offsets[copies];  // from there, of the pairs that this thread copies
  int remaining;        // layers to copy
  const real_t *centre; // this thread's cell in the ring's first layer
  int ring[layers];     // where the layers lie, from the furthest behind

  METHOD Window(const oco_step *owner, oco_span span, Column column, int early, int first_row)
      : step(owner), site(site_along(owner, column.site, MARCH, -early)) {
    const int thread = threadIdx.y * B::width + threadIdx.x;
    UNROLL for (int n = 0; n < copies; n++) {
      const int cell = 2 * (thread + n * B::threads);
      const oco_index place = place_in_span<KIND>(span, cell % width - below, cell / width - below - 1);
      offsets[n] = (int)place.i + min((int)place.j, span.hi[Y] + above) * (int)step->stride[Y];
    }
    source = (const real_t *)input_of(step, B::reconstructs) + (column.site.index[Z] - early - below) * step->stride[Z];
    remaining = early + below + column.layers + 1 + above;
    centre =
        shared_values + B::slots * B::threads + (threadIdx.y + first_row + 1 + below) * width + threadIdx.x + below;
    UNROLL for (int n = 0; n < layers; n++) {
      ring[n] = n * NVAR * cells;
      if (n >= behind - below) fetch(ring[n]);
    }
    await<lead - 1>();
    barrier();
  }

  METHOD void fetch(int layer) {
    UNROLL for (int n = 0; n < copies; n++) {
      const int cell = 2 * ((threadIdx.y * B::width + threadIdx.x) + n * B::threads);
      real_t *to = shared_values + B::slots * B::threads + layer + cell;
      if (remaining > 0 && cell < cells)
        EACH(q) start_copy(to + q * cells, variable(step, source + offsets[n], q));
    }
    asm volatile("cp.async.commit_group;");
    source += step->stride[Z];
    remaining--;
  }

  template <int PENDING> FN void await() { asm volatile("cp.async.wait_group %0;" ::"n"(PENDING) : "memory"); }

  METHOD real value(int q, int x, int y, int z) const { return centre[ring[behind + z] + q * cells + y * width + x]; }

  /// The scalars have no room in the ring, so theirs only come to the cache.
  METHOD void request() {
    if (remaining > 0)
      prefetch_scalars(step, input_of(step, B::reconstructs), site.at + (above + lead) * step->stride[Z]);
    fetch(ring[0]);
  }

  METHOD void advance() {
    await<lead - 1>();
    site = site_along(step, site, MARCH, 1);
    const int oldest = ring[0];
    UNROLL for (int n = 1; n < layers; n++) ring[n - 1] = ring[n];
    ring[layers - 1] = oldest;
  }
};

/// The cell that lies `cells` along `axis` and `rows` along y from a thread's own, with B centred.
template <class W> FN State cell_in(const W &window, int axis = X, int cells = 0, int rows = 0) {
  const int x = axis == X ? cells : 0, y = rows + (axis == Y ? cells : 0), z = axis == Z ? cells : 0;
  State s = uniform_state(0);
  EACH(q) {
    s.v[q] = window.value(q, x, y, z);
    // Only the cell itself needs its normal field.
    if (is_magnetic(q) && (cells == 0 || q != BX + axis))
      s.v[q] = mean_of_faces(s.v[q], window.value(q, x + (q == BX), y + (q == BY), z + (q == BZ)));
  }
  return s;
}
