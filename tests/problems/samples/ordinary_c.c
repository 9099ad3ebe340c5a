// A problem in the parts of C that C++ lacks, and with names that the kernels use too. After a step its tallies are
// 1, 2, 3 and so on for each cell.
#include "ordinary_c.h"
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h> /* a comment that
                       goes on */

#define EACH(a, b) ((a) + (b))
#define MHD 2
#define RAISED(v)                                                                                                      \
  (oco_vector) { .z = (v).z + 1, .x = (v).x }
#define ALL(n)                                                                                                         \
  (oco_vector) { n, n, n }
#define ONE_UP                                                                                                         \
  (oco_vector) { 0, 1, 0 }

enum { X = 7, P, RHO };
typedef long real;

typedef struct {
  oco_vector where;
  double weights[3];
  const char *label;
} source;

static const double half = 0.5, steps[] = {1, 4 * 0.5, 4};
static const source sources[] = {
    {.weights = {1, 2}, .where = {.y = 3, .x = 1}, .label = "(a){.b = 1, c}"},
    {
        .where.z = 4,
        .weights[2] = .5,
    },
};

static double pick(const double *restrict class, int new) { return class[new]; }
static double dot(oco_vector a, oco_vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

typedef struct {
  double dye;
} settings;

static const oco_key keys[] = {
    {.name = "dye", .type = OCO_KEY_REAL, .member = OCO_MEMBER(settings, dye), .fallback = "0.25"}};

static int complaints;

// Only the host needs these two, and only it can compile them.
static void complain(FILE *out) {
  char *text = calloc(32, 1);
  snprintf(text, 32, "complaint %d", ++complaints);
  fprintf(out, "%s: a string has changed\n", text);
  free(text);
}

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  const settings *key = oco_keys(setup);
#ifndef QUIET
  if (strlen(sources[0].label) != 14) complain(stderr);
#endif
  *gas = (oco_gas){.p = 1, .scalar = {key->dye}, .rho = 1};
}

static void update(const oco_setup *setup, oco_point at, oco_gas *gas, double *tally) {
  const int n = at.i < 0 ? 0 : 1; // 1, but not when compiling
  const oco_gas other = {.p = gas->rho * 3, .scalar = {n, 2}, .rho = n == 1};
  if (n) {
    tally[0] = other.rho + other.vx;
  }
  tally[1] = pick(steps, n) * gas->scalar[0] * 4;
  tally[2] = dot(sources[n - 1].where, ONE_UP);
  tally[3] = sources[n].where.z * sources[n].weights[2] / half;
  tally[4] = EACH(MHD, other.p);
  tally[5] = dot(RAISED(other_vector()), ALL(n));
  static const struct span spans[] = {{.to = 1}, {.to = 49}};
  tally[6] = sqrt(spans[n].to) * pow(n, 2) * fmax(n, 0) * cos(2 * M_PI);
  tally[7] = (real)(P + DBL_EPSILON);
  for (struct span s = (struct span){.to = 9, .from = 0}; s.from < s.to; s.from++) tally[8] += other.scalar[0];
}

OCO_PROBLEM = {
    .update = update,
    .keys = OCO_KEYS(settings, keys),
    .tallies = {"t1", "t2", "t3", "t4", "t5", "t6", "t7", "t8", "t9"},
    .initial = initial,
    .scalars = {"dye"},
};
