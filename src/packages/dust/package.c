// Dust, which the gas carries and sputters away.
#include "core/package.h"
#include "packages/dust/settings.h"

static void configure(void *settings, const oco_fluid_options *fluid, oco_parameters *parameters, FILE *warnings) {
  (void)fluid;
  const oco_dust_settings *own = settings;
  if (!own->dust) oco_warn_of_idle_keys(parameters, "grain_radius", "dust=1", warnings);
}

static const oco_variable variables[] = {{"dust_density", .advected = true}, {.name = ""}};

static bool declare(void *settings, oco_fluid_options *fluid, const oco_problem *problem) {
  (void)problem;
  oco_dust_settings *own = settings;
  if (!own->dust) return false;
  own->scalar = oco_declare_variable(&fluid->registry, variables[0]);
  fluid->registry.has_cell_work = true;
  return true;
}

const oco_package oco_package_dust = {
    .title = "Dust",
    .cholla_flag = "DUST",
    .turned_on_by = "dust=1",
    .variables = variables,
    .keys = OCO_KEYS(oco_dust_settings, oco_dust_keys),
    .configure = configure,
    .declare = declare,
};
