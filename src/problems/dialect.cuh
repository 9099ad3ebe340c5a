// What a problem file needs, once dialect.c has rewritten it, to mean on the GPU what it means in C.
#pragma once
#include <math.h>
#include <ocotillo/problem.h>

#define OCO_ON_GPU 1

#pragma nv_diag_suppress 2361 // C lets an int initialise a double in braces

namespace oco_dialect {

template <class T> struct oco_same { typedef T type; };
template <class T> using oco_type_of = T;

template <class T> constexpr void oco_copy_value(T &to, const T &from) { to = from; }
template <class T, size_t count> constexpr void oco_copy_value(T (&to)[count], const T (&from)[count]) {
  for (size_t i = 0; i < count; i++) oco_copy_value(to[i], from[i]);
}

/// Assigns as an initialiser does: from a list in braces too, and to an array too.
template <class T> constexpr void oco_assign(T &to, const typename oco_same<T>::type &from) {
  oco_copy_value(to, from);
}

/// Becomes any struct: zeros, but for the members that `fill` sets.
template <class Fill> struct oco_list {
  Fill fill;
  template <class T> constexpr operator T() const {
    T value{};
    fill(value);
    return value;
  }
};
template <class Fill> constexpr oco_list<Fill> oco_designated(Fill fill) { return {fill}; }

// In C these take doubles. In C++ they are overloaded, so that sqrt(2) is ambiguous and exp(1.0f) is a float.
// clang-format off
#define OCO_OF_ONE(name) static inline double name(double x) { return ::name(x); }
#define OCO_OF_TWO(name) static inline double name(double x, double y) { return ::name(x, y); }
OCO_OF_ONE(sqrt) OCO_OF_ONE(cbrt) OCO_OF_ONE(fabs) OCO_OF_ONE(exp) OCO_OF_ONE(exp2) OCO_OF_ONE(exp10) OCO_OF_ONE(expm1)
OCO_OF_ONE(log) OCO_OF_ONE(log2) OCO_OF_ONE(log10) OCO_OF_ONE(log1p) OCO_OF_ONE(erf) OCO_OF_ONE(erfc)
OCO_OF_ONE(sin) OCO_OF_ONE(cos) OCO_OF_ONE(tan) OCO_OF_ONE(asin) OCO_OF_ONE(acos) OCO_OF_ONE(atan)
OCO_OF_ONE(sinh) OCO_OF_ONE(cosh) OCO_OF_ONE(tanh) OCO_OF_ONE(asinh) OCO_OF_ONE(acosh) OCO_OF_ONE(atanh)
OCO_OF_ONE(floor) OCO_OF_ONE(ceil) OCO_OF_ONE(trunc) OCO_OF_ONE(round) OCO_OF_ONE(rint) OCO_OF_ONE(tgamma)
OCO_OF_TWO(pow) OCO_OF_TWO(atan2) OCO_OF_TWO(hypot) OCO_OF_TWO(fmod) OCO_OF_TWO(fmin) OCO_OF_TWO(fmax)
OCO_OF_TWO(fdim) OCO_OF_TWO(copysign) OCO_OF_TWO(remainder)
// clang-format on

} // namespace oco_dialect

// These each define the function that a kernel declares, from the hook of the file in the namespace `file`.
#define OCO_FORWARD(file, hook, result, parameters, arguments)                                                         \
  __device__ result oco_hook_##hook parameters {                                                                       \
    constexpr auto oco_target = oco_dialect::file::oco_this_problem.hook;                                              \
    return oco_target arguments;                                                                                       \
  }
#define OCO_FORWARD_boundary(file)                                                                                     \
  OCO_FORWARD(file, boundary, void,                                                                                    \
              (const oco_setup *oco_s, oco_point oco_at, int oco_face, const oco_gas *oco_edge,                        \
               const oco_gas *oco_mirror, oco_gas *oco_ghost),                                                         \
              (oco_s, oco_at, oco_face, oco_edge, oco_mirror, oco_ghost))
#define OCO_FORWARD_gravity(file)                                                                                      \
  OCO_FORWARD(file, gravity, oco_vector, (const oco_setup *oco_s, oco_point oco_at), (oco_s, oco_at))
#define OCO_FORWARD_update(file)                                                                                       \
  OCO_FORWARD(file, update, void, (const oco_setup *oco_s, oco_point oco_at, oco_gas *oco_cell, double *oco_tally),    \
              (oco_s, oco_at, oco_cell, oco_tally))
#define OCO_FORWARD_longest_step(file)                                                                                 \
  OCO_FORWARD(file, longest_step, double, (const oco_setup *oco_s, oco_point oco_at, const oco_gas *oco_cell),         \
              (oco_s, oco_at, oco_cell))
#define OCO_FORWARD_measure(file)                                                                                      \
  OCO_FORWARD(file, measure, void,                                                                                     \
              (const oco_setup *oco_s, oco_point oco_at, const oco_gas *oco_cell, double *oco_values),                 \
              (oco_s, oco_at, oco_cell, oco_values))
