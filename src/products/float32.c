// Chosen fields in single precision, in Cholla's shapes.
#include "products/products.h"

static bool is_magnetic(oco_scheme scheme, int variable) {
  return variable >= OCO_MAGNETIC && variable < oco_gas_energy_index(scheme);
}

static int key_of(const oco_float32_options *options, oco_scheme scheme, int variable) {
  if (variable == OCO_DENSITY) return options->density;
  if (variable < OCO_ENERGY) return options->momentum[variable - OCO_MOMENTUM];
  if (variable == OCO_ENERGY) return options->energy;
  return is_magnetic(scheme, variable) ? options->magnetic[variable - OCO_MAGNETIC] : options->gas_energy;
}

oco_status oco_save_float32(oco_writer *writer, oco_fluid *fluid, oco_product_place place,
                            const oco_float32_options *options, oco_error *err) {
  const oco_scheme scheme = oco_fluid_get_options(fluid)->scheme;
  const oco_field *state = oco_fluid_state(fluid);
  enum { MOST = sizeof *options / sizeof(int) };
  oco_variable_name names[MOST];
  oco_array arrays[MOST];
  int count = 0;
  bool ghosts = false;
  for (int variable = 0; variable < oco_scalar_index(scheme); variable++) {
    if (key_of(options, scheme, variable) <= 0) continue;
    names[count] = oco_name_variable(scheme, variable);
    arrays[count] = oco_array_of_field(names[count].text, state, variable);
    if (is_magnetic(scheme, variable)) { // has a leading plane on every axis: across its own, that is a ghost
      oco_box box = oco_field_real(state, variable);
      for (int axis = 0; axis < scheme.dimensions; axis++) box.lo[axis] -= axis != variable - OCO_MAGNETIC;
      arrays[count].view = oco_view_sub(oco_field_view(state, variable), box);
      ghosts = true;
    }
    count++;
  }

  oco_status status = ghosts ? oco_fluid_fill_ghosts(fluid, err) : OCO_OK;
  oco_attributes attributes = {0};
  oco_describe_fluid(fluid, &attributes);
  const oco_output output = {.part = {arrays, count, &attributes}, .single = true};
  if (status == OCO_OK) status = oco_submit_product(writer, place, ".float32", output, err);
  oco_attributes_free(&attributes);
  return status;
}
