// Comes before all text that NVRTC compiles, so that it takes C's keywords and what the C library's macros expand to.
#pragma once

template <class T> struct oco_unreferenced { using type = T; };
template <class T> struct oco_unreferenced<T &> { using type = T; };
template <class T> using oco_type_of = typename oco_unreferenced<T>::type;

#define restrict __restrict__
#define register
#define _Alignas alignas
#define _Bool bool
#define _Static_assert static_assert
#define __typeof__(value) oco_type_of<decltype(value)>

// assert
#define __extension__(...) [&] __VA_ARGS__()
#define __assert_fail(text, file, line, function) (printf("%s:%d: assertion failed: %s\n", file, line, text), __trap())

// <math.h>
#define __builtin_inff() __int_as_float(0x7f800000)
#define __builtin_inf() ((double)__builtin_inff())
#define __builtin_huge_valf() __builtin_inff()
#define __builtin_huge_val() __builtin_inf()
#define __builtin_nanf(payload) __int_as_float(0x7fffffff)
#define __builtin_isnan(x) isnan(x)
#define __builtin_isfinite(x) isfinite(x)
#define __builtin_signbit(x) signbit(x)
#define __builtin_isinf_sign(x) oco_infinite_sign(x)

template <class T> __device__ int oco_infinite_sign(T x) { return !isinf(x) ? 0 : x > 0 ? 1 : -1; }
