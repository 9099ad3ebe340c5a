// The frame of a plane wave: the first axis is its direction, and the second lies in the xy plane.
#pragma once
#include <ocotillo/problem.h>

typedef struct {
  double pitch, yaw;
  double axis[3][3];
} frame;

// clang-format off
#define FRAME_KEYS                                                                            \
  KEY("pitch", wave.pitch, NULL, "The wave's angle out of the xy plane, in radians"),        \
  KEY("yaw", wave.yaw, NULL, "The wave's angle from x towards y, in radians")
// clang-format on

static inline void orient(frame *wave) {
  const double cp = cos(wave->pitch), sp = sin(wave->pitch), cy = cos(wave->yaw), sy = sin(wave->yaw);
  *wave = (frame){wave->pitch, wave->yaw, {{cp * cy, cp * sy, sp}, {-sy, cy, 0}, {-sp * cy, -sp * sy, cp}}};
}

/// The component along the grid's `axis` of the vector (a, b, c) of the wave's frame.
static inline double component(const frame *wave, int axis, double a, double b, double c) {
  return a * wave->axis[0][axis] + b * wave->axis[1][axis] + c * wave->axis[2][axis];
}

static inline oco_vector from_frame(const frame *wave, double a, double b, double c) {
  return (oco_vector){component(wave, 0, a, b, c), component(wave, 1, a, b, c), component(wave, 2, a, b, c)};
}

static inline double distance_along(const frame *wave, oco_point at) {
  return at.x * wave->axis[0][0] + at.y * wave->axis[0][1] + at.z * wave->axis[0][2];
}
