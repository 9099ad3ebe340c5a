// What C needs, once rewrite.c has rewritten it, to mean the same on the GPU. It goes in a namespace within this one.
#pragma once
#include <math.h>

#pragma nv_diag_suppress 2361 // C lets an int initialise a double in braces

namespace oco_dialect {

template <class T> struct oco_same { typedef T type; };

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
static inline double fma(double x, double y, double z) { return ::fma(x, y, z); }
// clang-format on

} // namespace oco_dialect
