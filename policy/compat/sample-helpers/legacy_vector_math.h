// Just the overloads that the samples had, since projects add their own; and each rounds in the same order.
#pragma once
#pragma GCC system_header
#include <cuda_runtime.h>

typedef unsigned int uint;
typedef unsigned short ushort;

#ifndef __CUDACC__
#include <math.h>
inline int min(int a, int b) { return a < b ? a : b; }
inline int max(int a, int b) { return a > b ? a : b; }
inline float rsqrtf(float a) { return 1 / sqrtf(a); }
#endif

#define NVCC_SHIM_ANYWHERE inline __host__ __device__

// A vector of N parts, of which FORM gives each from its name.
#define NVCC_SHIM_PARTS_2(FORM, f) FORM(x, f), FORM(y, f)
#define NVCC_SHIM_PARTS_3(FORM, f) NVCC_SHIM_PARTS_2(FORM, f), FORM(z, f)
#define NVCC_SHIM_PARTS_4(FORM, f) NVCC_SHIM_PARTS_3(FORM, f), FORM(w, f)
#define NVCC_SHIM_DEFINE(T, N, signature, FORM, f) \
  NVCC_SHIM_ANYWHERE T##N signature { return make_##T##N(NVCC_SHIM_PARTS_##N(FORM, f)); }

#define NVCC_SHIM_SAME(part, value) value
#define NVCC_SHIM_UNARY(part, f) f(a.part)
#define NVCC_SHIM_BINARY(part, f) f(a.part, b.part)
#define NVCC_SHIM_BETWEEN_NUMBERS(part, f) f(v.part, a, b)
#define NVCC_SHIM_BETWEEN_VECTORS(part, f) f(v.part, a.part, b.part)
#define NVCC_SHIM_OF_VECTORS(part, op) a.part op b.part
#define NVCC_SHIM_NUMBER_LAST(part, op) a.part op b
#define NVCC_SHIM_NUMBER_FIRST(part, op) a op b.part

#define NVCC_SHIM_PRODUCTS_2 a.x* b.x + a.y* b.y
#define NVCC_SHIM_PRODUCTS_3 NVCC_SHIM_PRODUCTS_2 + a.z* b.z
#define NVCC_SHIM_PRODUCTS_4 NVCC_SHIM_PRODUCTS_3 + a.w* b.w

#define NVCC_SHIM_OPERATOR(T, N, op)                                            \
  NVCC_SHIM_DEFINE(T, N, operator op(T##N a, T##N b), NVCC_SHIM_OF_VECTORS, op) \
  NVCC_SHIM_DEFINE(T, N, operator op(T##N a, T b), NVCC_SHIM_NUMBER_LAST, op)   \
  NVCC_SHIM_ANYWHERE void operator op##=(T##N& a, T##N b) { a = a op b; }       \
  NVCC_SHIM_ANYWHERE void operator op##=(T##N& a, T b) { a = a op b; }

#define NVCC_SHIM_REVERSED(T, N, op) \
  NVCC_SHIM_DEFINE(T, N, operator op(T a, T##N b), NVCC_SHIM_NUMBER_FIRST, op)
#define NVCC_SHIM_CONVERSION(T, N, From) NVCC_SHIM_DEFINE(T, N, make_##T##N(From a), NVCC_SHIM_UNARY, T)

#define NVCC_SHIM_FOR_ALL_TYPES(T, N, least, most)                                        \
  NVCC_SHIM_DEFINE(T, N, make_##T##N(T a), NVCC_SHIM_SAME, a)                             \
  NVCC_SHIM_OPERATOR(T, N, +)                                                             \
  NVCC_SHIM_OPERATOR(T, N, -)                                                             \
  NVCC_SHIM_OPERATOR(T, N, *)                                                             \
  NVCC_SHIM_REVERSED(T, N, +)                                                             \
  NVCC_SHIM_REVERSED(T, N, *)                                                             \
  NVCC_SHIM_DEFINE(T, N, least(T##N a, T##N b), NVCC_SHIM_BINARY, least)                  \
  NVCC_SHIM_DEFINE(T, N, most(T##N a, T##N b), NVCC_SHIM_BINARY, most)                    \
  NVCC_SHIM_DEFINE(T, N, clamp(T##N v, T a, T b), NVCC_SHIM_BETWEEN_NUMBERS, clamp)       \
  NVCC_SHIM_DEFINE(T, N, clamp(T##N v, T##N a, T##N b), NVCC_SHIM_BETWEEN_VECTORS, clamp) \
  NVCC_SHIM_ANYWHERE T dot(T##N a, T##N b) { return NVCC_SHIM_PRODUCTS_##N; }

#define NVCC_SHIM_FOR_WIDTH(N)                                                                             \
  NVCC_SHIM_FOR_ALL_TYPES(float, N, fminf, fmaxf)                                                          \
  NVCC_SHIM_FOR_ALL_TYPES(int, N, min, max)                                                                \
  NVCC_SHIM_FOR_ALL_TYPES(uint, N, min, max)                                                               \
  NVCC_SHIM_OPERATOR(float, N, /)                                                                          \
  NVCC_SHIM_REVERSED(float, N, /)                                                                          \
  NVCC_SHIM_REVERSED(int, N, -)                                                                            \
  NVCC_SHIM_REVERSED(uint, N, -)                                                                           \
  NVCC_SHIM_CONVERSION(float, N, int##N)                                                                   \
  NVCC_SHIM_CONVERSION(float, N, uint##N)                                                                  \
  NVCC_SHIM_CONVERSION(int, N, float##N)                                                                   \
  NVCC_SHIM_CONVERSION(int, N, uint##N)                                                                    \
  NVCC_SHIM_CONVERSION(uint, N, int##N)                                                                    \
  NVCC_SHIM_DEFINE(float, N, operator-(float##N& a), NVCC_SHIM_UNARY, -)                                   \
  NVCC_SHIM_DEFINE(int, N, operator-(int##N& a), NVCC_SHIM_UNARY, -)                                       \
  NVCC_SHIM_DEFINE(int, N, abs(int##N a), NVCC_SHIM_UNARY, abs)                                            \
  NVCC_SHIM_DEFINE(float, N, fabs(float##N a), NVCC_SHIM_UNARY, fabsf)                                     \
  NVCC_SHIM_DEFINE(float, N, floorf(float##N a), NVCC_SHIM_UNARY, floorf)                                  \
  NVCC_SHIM_DEFINE(float, N, fracf(float##N a), NVCC_SHIM_UNARY, fracf)                                    \
  NVCC_SHIM_DEFINE(float, N, fmodf(float##N a, float##N b), NVCC_SHIM_BINARY, fmodf)                       \
  NVCC_SHIM_DEFINE(float, N, smoothstep(float##N v, float##N a, float##N b), NVCC_SHIM_BETWEEN_VECTORS,    \
                   smoothstep)                                                                             \
  NVCC_SHIM_ANYWHERE float##N lerp(float##N from, float##N to, float t) { return from + t * (to - from); } \
  NVCC_SHIM_ANYWHERE float length(float##N a) { return sqrtf(dot(a, a)); }                                 \
  NVCC_SHIM_ANYWHERE float##N normalize(float##N a) { return a * rsqrtf(dot(a, a)); }

#define NVCC_SHIM_OTHER_WIDTHS(T)                                                            \
  NVCC_SHIM_CONVERSION(T, 2, T##3)                                                           \
  NVCC_SHIM_ANYWHERE T##3 make_##T##3(T##2 a, T z) { return make_##T##3(a.x, a.y, z); }      \
  NVCC_SHIM_ANYWHERE T##4 make_##T##4(T##3 a, T w) { return make_##T##4(a.x, a.y, a.z, w); } \
  NVCC_SHIM_ANYWHERE T##3 make_##T##3(T##2 a) { return make_##T##3(a, 0); }                  \
  NVCC_SHIM_ANYWHERE T##4 make_##T##4(T##3 a) { return make_##T##4(a, 0); }

NVCC_SHIM_ANYWHERE float clamp(float v, float low, float high) { return fmaxf(low, fminf(v, high)); }
NVCC_SHIM_ANYWHERE int clamp(int v, int low, int high) { return max(low, min(v, high)); }
NVCC_SHIM_ANYWHERE uint clamp(uint v, uint low, uint high) { return max(low, min(v, high)); }
NVCC_SHIM_ANYWHERE float fracf(float a) { return a - floorf(a); }
NVCC_SHIM_ANYWHERE float lerp(float from, float to, float t) { return from + t * (to - from); }

NVCC_SHIM_ANYWHERE float smoothstep(float low, float high, float v) {
  const float t = clamp((v - low) / (high - low), 0.f, 1.f);
  return t * t * (3 - 2 * t);
}

NVCC_SHIM_FOR_WIDTH(2)
NVCC_SHIM_FOR_WIDTH(3)
NVCC_SHIM_FOR_WIDTH(4)
NVCC_SHIM_OTHER_WIDTHS(float)
NVCC_SHIM_OTHER_WIDTHS(int)
NVCC_SHIM_OTHER_WIDTHS(uint)
NVCC_SHIM_REVERSED(float, 2, -)
NVCC_SHIM_REVERSED(float, 3, -)
NVCC_SHIM_CONVERSION(float, 3, float4)
NVCC_SHIM_CONVERSION(uint, 3, uint4)

NVCC_SHIM_ANYWHERE float3 reflect(float3 ray, float3 normal) { return ray - 2.f * normal * dot(normal, ray); }

NVCC_SHIM_ANYWHERE float3 cross(float3 a, float3 b) {
  return make_float3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
