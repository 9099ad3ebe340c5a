// What NVRTC has built in, for clang-tidy.
#pragma once
#include "cuda.h"

#define __CUDACC_RTC__ 1
#pragma clang force_cuda_host_device begin // as under NVRTC, any function can run on the device

#define OF_ONE(name) template <class T> T name(T);
#define OF_TWO(name) template <class T, class U> T name(T, U);
// clang-format off
OF_ONE(sqrt) OF_ONE(cbrt) OF_ONE(fabs) OF_ONE(exp) OF_ONE(exp2) OF_ONE(exp10) OF_ONE(expm1) OF_ONE(log) OF_ONE(log2)
OF_ONE(log10) OF_ONE(log1p) OF_ONE(erf) OF_ONE(erfc) OF_ONE(sin) OF_ONE(cos) OF_ONE(tan) OF_ONE(asin) OF_ONE(acos)
OF_ONE(atan) OF_ONE(sinh) OF_ONE(cosh) OF_ONE(tanh) OF_ONE(asinh) OF_ONE(acosh) OF_ONE(atanh) OF_ONE(floor) OF_ONE(ceil)
OF_ONE(trunc) OF_ONE(round) OF_ONE(rint) OF_ONE(tgamma) OF_ONE(abs)
OF_TWO(pow) OF_TWO(atan2) OF_TWO(hypot) OF_TWO(fmod) OF_TWO(fmin) OF_TWO(fmax) OF_TWO(fdim) OF_TWO(copysign)
OF_TWO(remainder) OF_TWO(ldexp) OF_TWO(min) OF_TWO(max) OF_TWO(fminf) OF_TWO(fmaxf)
template <class T> T fma(T, T, T);
// clang-format on
template <class T> bool isnan(T);
template <class T> bool isinf(T);
template <class T> bool isfinite(T);
template <class T> bool signbit(T);
void *memcpy(void *, const void *, unsigned long);

float __int_as_float(int);
int __float_as_int(float);
double __longlong_as_double(long long);
long long __double_as_longlong(double);
int __double2hiint(double);
int __double2loint(double);
double __hiloint2double(int, int);

template <class T> T __shfl_up_sync(unsigned, T, unsigned);
template <class T> T __shfl_down_sync(unsigned, T, unsigned);
template <class T> T __shfl_xor_sync(unsigned, T, int);
template <class T> T __shfl_sync(unsigned, T, int, int = 32);
void __barrier_sync(unsigned);
int __any_sync(unsigned, int);
int __ffs(int);
template <class T> T __ldg(const T *);
unsigned long __cvta_generic_to_shared(const void *);
[[noreturn]] void __trap();

template <class T, class U> T atomicAdd(T *, U);
template <class T, class U> T atomicMax(T *, U);
template <class T, class U, class V> T atomicCAS(T *, U, V);
