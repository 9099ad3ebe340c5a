// What comes before a problem file on the GPU, and what hands its hooks to the kernels.
#pragma once
#include "utils/rewrite.cuh"
#include <ocotillo/problem.h>

#define OCO_ON_GPU 1

// These each define the function that a kernel declares, from the hook of the file in the namespace `file`.
#define OCO_FORWARD(file, hook, result, parameters, arguments)                                                         \
  __device__ result oco_hook_##hook parameters {                                                                       \
    constexpr auto oco_target = oco_dialect::file::oco_this_problem.hook;                                              \
    return oco_target arguments;                                                                                       \
  }
#define OCO_FORWARD_boundary(file)                                                                                     \
  OCO_FORWARD(file, boundary, void,                                                                                    \
              (const oco_setup *oco_s, oco_point oco_at, int oco_face, const oco_gas *oco_edge,                        \
               const oco_gas *oco_mirror, oco_gas *oco_ghost),                                                         \
              (oco_s, oco_at, oco_face, oco_edge, oco_mirror, oco_ghost))
#define OCO_FORWARD_gravity(file)                                                                                      \
  OCO_FORWARD(file, gravity, oco_vector, (const oco_setup *oco_s, oco_point oco_at), (oco_s, oco_at))
#define OCO_FORWARD_update(file)                                                                                       \
  OCO_FORWARD(file, update, void, (const oco_setup *oco_s, oco_point oco_at, oco_gas *oco_cell, double *oco_tally),    \
              (oco_s, oco_at, oco_cell, oco_tally))
#define OCO_FORWARD_longest_step(file)                                                                                 \
  OCO_FORWARD(file, longest_step, double, (const oco_setup *oco_s, oco_point oco_at, const oco_gas *oco_cell),         \
              (oco_s, oco_at, oco_cell))
#define OCO_FORWARD_measure(file)                                                                                      \
  OCO_FORWARD(file, measure, void,                                                                                     \
              (const oco_setup *oco_s, oco_point oco_at, const oco_gas *oco_cell, double *oco_values),                 \
              (oco_s, oco_at, oco_cell, oco_values))
#define OCO_FORWARD_diffusion(file)                                                                                    \
  OCO_FORWARD(file, diffusion, void,                                                                                   \
              (const oco_setup *oco_s, oco_point oco_at, const oco_gas *oco_cell, oco_diffusivities *oco_values),      \
              (oco_s, oco_at, oco_cell, oco_values))
#define OCO_FORWARD_derive(file)                                                                                       \
  OCO_FORWARD(file, derive, void,                                                                                      \
              (const oco_setup *oco_s, oco_point oco_at, const oco_gas *oco_cell, double *oco_values),                 \
              (oco_s, oco_at, oco_cell, oco_values))
#define OCO_FORWARD_form(file)                                                                                         \
  OCO_FORWARD(file, form, void,                                                                                        \
              (const oco_setup *oco_s, oco_point oco_at, const oco_gas *oco_cell, double oco_density,                  \
               oco_particle *oco_p, oco_nearby *oco_n),                                                                \
              (oco_s, oco_at, oco_cell, oco_density, oco_p, oco_n))
#define OCO_FORWARD_particle(file)                                                                                     \
  OCO_FORWARD(file, particle, void,                                                                                    \
              (const oco_setup *oco_s, oco_point oco_at, oco_particle *oco_p, oco_nearby *oco_cells),                  \
              (oco_s, oco_at, oco_p, oco_cells))
