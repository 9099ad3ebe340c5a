// The loops that draw images of a fluid, where its state is.
#pragma once
#include <math.h>
#include <ocotillo/loop.h>

/// In place of a variable of the state.
#define OCO_DENSITY_TIMES_KELVIN (-1)
#define OCO_MAX_IMAGES 48

// clang-format off
OCO_SHARED(sampling,
  /// A fluid's state in either precision, and what each image of a stack shows of it.
  typedef struct {
    oco_view first;   ///< variable
    int64_t distance; ///< from one variable to the next, in elements
    int density, momentum, energy, magnetic, gas_energy; ///< where they are; the last two are 0 if absent
    double heat_to_kelvin;
    int count, shown[OCO_MAX_IMAGES];
  } oco_sampler;

  /// A variable at the centre of a cell.
  static inline double oco_centred(const oco_sampler *gas, int variable, oco_index cell) {
    const int axis = gas->magnetic ? variable - gas->magnetic : -1;
    const int64_t lower = variable * gas->distance + oco_view_offset(gas->first, cell.i, cell.j, cell.k);
    const int64_t upper = lower + oco_view_offset(gas->first, axis == 0, axis == 1, axis == 2);
    const float *singles = (const float *)gas->first.data;
    const double *doubles = (const double *)gas->first.data;
    const double value = gas->first.type == OCO_FLOAT ? singles[lower] : doubles[lower];
    if (axis < 0 || axis > 2) return value;
    return (value + (gas->first.type == OCO_FLOAT ? singles[upper] : doubles[upper])) / 2;
  }

  static inline double oco_squared(const oco_sampler *gas, int vector, oco_index cell) {
    const double x = oco_centred(gas, vector, cell), y = oco_centred(gas, vector + 1, cell);
    const double z = oco_centred(gas, vector + 2, cell);
    return x * x + y * y + z * z;
  }

  static inline double oco_heat(const oco_sampler *gas, oco_index cell) {
    if (gas->gas_energy) return oco_centred(gas, gas->gas_energy, cell);
    const double kinetic = oco_squared(gas, gas->momentum, cell) / (2 * oco_centred(gas, gas->density, cell));
    const double magnetic = gas->magnetic ? oco_squared(gas, gas->magnetic, cell) / 2 : 0;
    return fmax(oco_centred(gas, gas->energy, cell) - kinetic - magnetic, 0.0);
  }

  /// What an image shows of a cell.
  static inline double oco_sample(const oco_sampler *gas, int64_t image, oco_index cell) {
    const int shown = gas->shown[image];
    return shown == OCO_DENSITY_TIMES_KELVIN ? oco_heat(gas, cell) * gas->heat_to_kelvin
                                             : oco_centred(gas, shown, cell);
  }
);
// clang-format on

// clang-format off
OCO_SHARED(columns,
  typedef struct {
    int axis;
    int64_t first, end; ///< this rank's cells along it
    double weight;
  } oco_column;
);
// clang-format on

/// The pixel (i, j) of image k is a weighted sum of the cells behind it.
OCO_LOOP(sum_columns,
         (OCO_USES(sampling), OCO_USES(columns), OCO_VALUE(oco_sampler, gas), OCO_VALUE(oco_column, along),
          OCO_OUT(double, images)),
         {
           double sum = 0;
           for (int64_t n = along.first; n < along.end; n++) {
             const oco_index cell = {along.axis == 0 ? n : i,
                                     along.axis == 0   ? i
                                     : along.axis == 1 ? n
                                                       : j,
                                     along.axis == 2 ? n : j};
             sum += oco_sample(&gas, k, cell);
           }
           OCO_AT(images, i, j, k) = sum * along.weight;
         });

// clang-format off
OCO_SHARED(viewing,
  /// Maps space to an image that is centred on the origin.
  typedef struct {
    double gradient[2][3]; ///< pixels for each unit of length
    double pixels[2];
  } oco_camera;

  /// The pixel along one axis of the image, which may lie outside it. In a view along an axis of the grid, centres fall
  /// right between pixels. The small bias sends them all to the lower one, where rounding errors would make stripes.
  static inline double oco_pixel_of(const oco_camera *view, int axis, double x, double y, double z) {
    const double *gradient = view->gradient[axis];
    return ceil(gradient[0] * x + gradient[1] * y + gradient[2] * z + view->pixels[axis] / 2 - (0.5 + 1e-9));
  }
);
// clang-format on

/// Adds each cell to its pixel of every image, if that is in the window.
OCO_LOOP(deposit,
         (OCO_USES(sampling), OCO_USES(viewing), OCO_VALUE(oco_sampler, gas), OCO_VALUE(oco_camera, view),
          OCO_VALUE(oco_box, window), OCO_SCATTER(double, images)),
         {
           const double across = oco_pixel_of(&view, 0, at.x, at.y, at.z),
                        up = oco_pixel_of(&view, 1, at.x, at.y, at.z);
           if (!(across >= window.lo[0] && across < window.hi[0] && up >= window.lo[1] && up < window.hi[1])) return;
           const oco_index cell = {i, j, k};
           for (int image = 0; image < gas.count; image++)
             oco_atomic_add(&OCO_AT(images, (int64_t)across - window.lo[0], (int64_t)up - window.lo[1], image),
                            oco_sample(&gas, image, cell) * at.dy);
         });
