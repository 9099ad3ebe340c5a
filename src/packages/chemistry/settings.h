#pragma once
#include <ocotillo/key.h>

typedef enum { OCO_NO_CHEMISTRY, OCO_PRIMORDIAL_CHEMISTRY } oco_chemistry_network;

typedef struct {
  oco_chemistry_network chemistry;
  int background_rows; ///< 0 if there is no UV background
  double helium_share, start_hii, start_heii, start_heiii, redshift;
  int64_t background, collisions; ///< the offsets of the two tables from the setup

  int scalar, auxiliary;            ///< the numbers of the first species that is carried, and of the first that is not
  int cooled_energy, heated_energy; ///< the totals
  int arguments, fault;             ///< the first holds an oco_radiation
} oco_chemistry_settings;

/// The sums of the pass `hydrogen`.
enum { OCO_MASS_OF_GAS, OCO_MASS_OF_HYDROGEN, OCO_HYDROGEN_SUMS };

/// The maxima of the pass `species_extremes`, as fractions of the mass.
enum { OCO_MOST_NEGATIVE_SPECIES, OCO_MOST_HYDROGEN, OCO_MOST_HELIUM, OCO_SPECIES_EXTREMES };

static const oco_key oco_chemistry_keys[] = {
    {"chemistry", OCO_KEY_CHOICE, OCO_MEMBER(oco_chemistry_settings, chemistry), "none", "none primordial",
     "Follow the ionisation of hydrogen and helium, with their heating and cooling"},
    {"UVB_rates_file", OCO_KEY_TEXT, OCO_MEMBER(oco_chemistry_settings, background), "", NULL,
     "A table of the UV background's rates by redshift; it implies chemistry=primordial"},
    {"chemistry_redshift", OCO_KEY_REAL, OCO_MEMBER(oco_chemistry_settings, redshift), "0", "[0, 10000]",
     "The redshift of the UV background and the CMB, in a box that does not expand"},
    {"YHe", OCO_KEY_REAL, OCO_MEMBER(oco_chemistry_settings, helium_share), "0.24", "[0, 1]",
     "Helium's share of the mass"},
    {"xHp_ion_init", OCO_KEY_REAL, OCO_MEMBER(oco_chemistry_settings, start_hii), "2e-4", "[0, 1]",
     "The share of the hydrogen that starts ionised"},
    {"xHep_ion_init", OCO_KEY_REAL, OCO_MEMBER(oco_chemistry_settings, start_heii), "0", "[0, 1]",
     "The share of the helium that starts singly ionised"},
    {"xHepp_ion_init", OCO_KEY_REAL, OCO_MEMBER(oco_chemistry_settings, start_heiii), "0", "[0, 1]",
     "The share of the helium that starts doubly ionised"},
};
