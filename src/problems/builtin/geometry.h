// Distances and directions.
#pragma once
#include <ocotillo/problem.h>

static inline double length_of(double x, double y, double z) { return sqrt(x * x + y * y + z * z); }

/// The distance from the origin, along the axes that are not collapsed.
static inline double radius_of(const oco_setup *setup, oco_point at) {
  return length_of(at.x, setup->dimensions > 1 ? at.y : 0, setup->dimensions > 2 ? at.z : 0);
}

/// The vector along (x, y, z) whose length is `size`, or none at the origin.
static inline oco_vector outward(double size, double x, double y, double z) {
  const double r = length_of(x, y, z), scale = r > 0 ? size / r : 0;
  return (oco_vector){scale * x, scale * y, scale * z};
}

static inline void set_velocity(oco_gas *gas, oco_vector v) {
  gas->vx = v.x;
  gas->vy = v.y;
  gas->vz = v.z;
}

/// Sets the gas turning anticlockwise about the z axis.
static inline void set_rotation(oco_gas *gas, oco_point at, double speed) {
  set_velocity(gas, outward(speed, -at.y, at.x, 0));
}
