// Stacks of 2D images of a fluid: what they sample, and how the ranks' parts reach the files.
#pragma once
#include "products/products.h"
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

/// What a product shows: its sampler, and the start of each image's name.
typedef struct {
  const oco_grid *grid;
  oco_scheme scheme;
  oco_sampler sampler;
  oco_variable_name names[OCO_MAX_IMAGES];
} oco_subject;

/// A subject with no images yet.
oco_subject oco_subject_of(oco_fluid *fluid);

/// Adds an image of a variable, or of OCO_DENSITY_TIMES_KELVIN. A `name` of NULL is the variable's own.
void oco_subject_add(oco_subject *subject, const char *name, int shown);
void oco_subject_add_scalars(oco_subject *subject);

/// One image for each of a subject's, all seen from one direction.
typedef struct oco_stack oco_stack;
struct oco_stack {
  const char *suffix; ///< of the images' names
  int64_t pixels[2];  ///< of a whole image
  oco_box window;     ///< the pixels that this rank holds. The third axis is collapsed
  /// Adds this rank's share to `images`: zeros in the backend's memory, with the image as the third index. NULL if
  /// the rank has nothing to add.
  oco_status (*draw)(const oco_subject *subject, const oco_stack *stack, oco_view images, oco_error *err);
  const void *viewpoint; ///< for `draw`
};

enum { OCO_MAX_STACKS = 3 };

/// One file's worth of images.
typedef struct {
  const char *kind; ///< as oco_product_path takes it
  int count;
  oco_stack stacks[OCO_MAX_STACKS];
  const oco_attributes *of_part, *of_whole; ///< beside the fluid's; may be NULL
} oco_picture;

/// Draws the stacks, adds the ranks' windows up on rank 0, and submits both. Collective.
oco_status oco_save_picture(oco_writer *writer, oco_fluid *fluid, oco_product_place place, const oco_subject *subject,
                            const oco_picture *picture, oco_error *err);
