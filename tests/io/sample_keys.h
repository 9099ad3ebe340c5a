// A table with a key of each kind, and the property that any text must have against it.
#pragma once
#include "io/parameters.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
  double gamma, speed;
  int64_t seed;
  float weight;
  int nx, wall;
  char outdir[40], kind[16];
  bool cooling;
} sample;

static const oco_key sample_keys[] = {
    {"nx", OCO_KEY_INTEGER, OCO_MEMBER(sample, nx), "8", "[1, inf)", "Cells"},
    {"seed", OCO_KEY_INTEGER, OCO_MEMBER(sample, seed), "0", NULL, "Seed"},
    {"gamma", OCO_KEY_REAL, OCO_MEMBER(sample, gamma), "1.4", "(1, inf)", "Adiabatic index"},
    {"Speed", OCO_KEY_REAL, OCO_MEMBER(sample, speed), "", NULL, "Speed"},
    {"weight", OCO_KEY_REAL, OCO_MEMBER(sample, weight), "0.5", "[0, 1)", "Weight"},
    {"wall", OCO_KEY_CHOICE, OCO_MEMBER(sample, wall), "periodic", "periodic Reflect 3", "Wall"},
    {"cooling", OCO_KEY_SWITCH, OCO_MEMBER(sample, cooling), "0", NULL, "Cooling"},
    {"outdir", OCO_KEY_TEXT, OCO_MEMBER(sample, outdir), ".", NULL, "Folder"},
    {"chemistry.kind", OCO_KEY_TEXT, OCO_MEMBER(sample, kind), "none", NULL, "Chemistry"},
    {"n_steps_output", OCO_KEY_IGNORED, {0}, NULL, NULL, "No effect"},
};
enum { SAMPLE_KEYS = sizeof sample_keys / sizeof *sample_keys };

static inline bool same_sample(const sample *a, const sample *b) {
  return a->gamma == b->gamma && a->speed == b->speed && a->seed == b->seed && a->weight == b->weight &&
         a->nx == b->nx && a->wall == b->wall && a->cooling == b->cooling && strcmp(a->outdir, b->outdir) == 0 &&
         strcmp(a->kind, b->kind) == 0;
}

/// The resolved text, for the caller to free, or NULL if the input is refused. A NUL must follow the bytes.
static inline char *resolve_sample(const char *bytes, size_t length, const char *override, sample *values,
                                   oco_error *err) {
  oco_parameters *parameters;
  *values = (sample){0};
  if (oco_parameters_scan("in.txt", bytes, length, override != NULL, &override, &parameters, err) != OCO_OK)
    return NULL;
  oco_parameters_apply(parameters, sample_keys, SAMPLE_KEYS, values);
  char *text = oco_parameters_check(parameters, true, err) == OCO_OK ? oco_parameters_text(parameters) : NULL;
  oco_parameters_destroy(parameters);
  return text;
}

typedef enum { REFUSED, READS_BACK, BROKEN } verdict;

/// Input is either refused with a message, or gives values in range whose resolved text reads back the same.
static inline verdict judge_sample(const char *bytes, size_t length, const char *override) {
  sample first, second;
  oco_error err = {0};
  char *text = resolve_sample(bytes, length, override, &first, &err);
  if (!text) return err.code == OCO_ERR_INPUT && err.message[0] ? REFUSED : BROKEN;
  char *again = resolve_sample(text, strlen(text), NULL, &second, &err);
  const bool good =
      again && strcmp(text, again) == 0 && same_sample(&first, &second) && first.nx >= 1 && first.gamma > 1;
  free(text);
  free(again);
  return good ? READS_BACK : BROKEN;
}
