// A header beside a problem file.
#pragma once
#include <ocotillo/problem.h>

#ifdef __cplusplus
extern "C" {
#endif
struct span {
  int from, to;
};
#ifdef __cplusplus
}
#endif

static inline double never_called(void) { return 0; }

static inline oco_vector other_vector(void) { return (oco_vector){.z = 3, .y = 100, .x = 2}; }
