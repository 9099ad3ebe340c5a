// The two ends of a periodic axis are one face, so a start file must have the same B through both.
#pragma once
#include "products/start_match.h"

/// Refuses a file that does not, beyond the rounding of floats. Collective.
oco_status oco_check_periodic_ends(const oco_start *start, const oco_match *match, const oco_state *state,
                                   oco_error *err);
