// What the predictor and the corrector do differently, so that one sweep serves both.
#pragma once
#include "kernels/gpu/block.cuh"

template <bool SECOND> struct Offers { Offer<SECOND> lower, upper; };

/// One cell of a stage's input.
template <bool SECOND> struct Cell;

template <> struct Cell<false> {
  Side side;

  __device__ __forceinline__ Cell(const oco_step *step, int64_t at)
      : side(cell_side(gas_of(step), load_cell(step, step->old, at))) {}
  __device__ __forceinline__ State primitives() const { return side.w; }
  __device__ __forceinline__ Offers<false> offers(int axis) const {
    Side turned_side = side;
    turned_side.w = facing(axis, side.w);
    return {turned_side, turned_side};
  }
};

template <> struct Cell<true> {
  const oco_step *step;
  int64_t at;

  __device__ __forceinline__ Cell(const oco_step *owner, int64_t offset) : step(owner), at(offset) {}
  __device__ __forceinline__ State primitives() const { return load_cell(step, step->half, at); }
  __device__ __forceinline__ Offers<true> offers(int axis) const {
    const Edges e = reconstruct(chosen.reconstruction, gas_of(step), load_line(step, chosen.reconstruction, axis, at));
    return {e.lower, e.upper};
  }
};

/// The flux through the lower face along `axis` of the cell at `at`, turned back.
FN Flux flux_between(const oco_step *step, int axis, int64_t at, Side left, Side right) {
  Flux flux = cell_flux(chosen.riemann, gas_of(step), left, right, load_face(step, step->old, at, axis));
  flux.f = facing(axis, flux.f);
  return flux;
}

FN Flux flux_between(const oco_step *step, int axis, int64_t at, State left, State right) {
  Flux flux = edge_flux(chosen.riemann, gas_of(step), left, right, load_face(step, step->half, at, axis));
  flux.f = facing(axis, flux.f);
  return flux;
}

/// Asks for the layer that the next pass will be the first to read, and for what this layer's update will.
template <bool SECOND> FN void prefetch_ahead(const oco_step *step, Site site, bool writes, bool more) {
  const int ahead = SECOND ? 1 + oco_reach(chosen.reconstruction) : 1;
  if (more) prefetch_cell(step, SECOND ? step->half : step->old, site.at + ahead * stride_along(step, MARCH));
  if (SECOND && writes) prefetch_cell(step, step->old, site.at);
}

/// The fluxes around a cell, as far as they are known.
struct Inflow {
  State sum;
  Faces faces;

  /// Axes must come in the order x, y, z.
  __device__ __forceinline__ void add(const oco_step *step, bool second, int axis, Flux lower, Flux upper) {
    sum = add_inflows(gas_of(step), axis, sum, lower.f, upper.f);
    faces.weights[axis][0] = lower.weights;
    faces.weights[axis][1] = upper.weights;
    faces.second[axis][0] = faces.second[axis][1] = second;
  }
};

/// What a thread's cells say about the next step.
struct Findings {
  real rate = 0;
  bool failed = false;

  __device__ __forceinline__ void finish(const oco_step *step, Stage stage, Site site, Inflow inflow, Vector field) {
    const Outcome outcome = finish_gas(step, stage, site, load_cell(step, step->old, site.at), inflow.sum, field);
    finish_scalars(step, stage, site, inflow.faces, outcome.rho);
    rate = greater(rate, outcome.rate);
    failed |= outcome.failed;
  }

  /// The whole warp must call this.
  __device__ __forceinline__ void report(oco_verdict *verdict) {
    for (int distance = 16; distance; distance /= 2) rate = greater(rate, __shfl_xor_sync(~0U, rate, distance));
    // Doubles that are not negative sort as their bits do.
    if (threadIdx.x == 0) atomicMax((long long *)&verdict->rate, (long long)bits_of(rate));
    if (failed) atomicAdd((unsigned long long *)&verdict->failed, 1ULL);
  }
};
