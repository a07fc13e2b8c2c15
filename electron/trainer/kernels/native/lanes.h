// A few numbers that are worked on as one. The count is fixed, so a kernel is the same algorithm on every processor.
#pragma once
#include <cstddef>
#include <cstring>
#if defined(__FMA__) && defined(__GNUC__)
#include <immintrin.h>
#endif

#if defined(__GNUC__)
#define INLINE inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")
#if defined(__AVX2__)
#define REGISTER __attribute__((vector_size(32)))
#else
#define REGISTER __attribute__((vector_size(16)))
#endif
#else
// Microsoft's compiler has no vector types, and is left to vectorise the loops.
#define INLINE __forceinline
#define UNROLLED
#define REGISTER
#endif

template <class Number> struct Register;
template <> struct Register<float> { typedef float Type REGISTER; };
template <> struct Register<double> { typedef double Type REGISTER; };

template <class Part> INLINE Part fused(Part a, Part b, Part c) { return a * b + c; }
#if defined(__FMA__) && defined(__GNUC__)
INLINE Register<float>::Type fused(Register<float>::Type a, Register<float>::Type b, Register<float>::Type c) {
  return _mm256_fmadd_ps(a, b, c);
}
INLINE Register<double>::Type fused(Register<double>::Type a, Register<double>::Type b, Register<double>::Type c) {
  return _mm256_fmadd_pd(a, b, c);
}
#endif

#define EACH_PART(value)                                                  \
  Pack result;                                                            \
  UNROLLED for (size_t i = 0; i < PARTS; i++) result.parts[i] = (value);  \
  return result

template <class Number, size_t COUNT> struct Pack {
  using Part = typename Register<Number>::Type;
  static constexpr size_t PER_PART = sizeof(Part) / sizeof(Number);
  static constexpr size_t PARTS = COUNT / PER_PART;
  Part parts[PARTS];

  static INLINE Pack of(Number value) { EACH_PART(value - Part{}); }
  static INLINE Pack load(const Number* from) { EACH_PART(loadPart(from + i * PER_PART)); }
  INLINE void store(Number* to) const {
    UNROLLED for (size_t i = 0; i < PARTS; i++) std::memcpy(to + i * PER_PART, &parts[i], sizeof(Part));
  }
  INLINE Number operator[](size_t lane) const {
    Number value;
    std::memcpy(&value, reinterpret_cast<const char*>(parts) + lane * sizeof(Number), sizeof(Number));
    return value;
  }
  INLINE void set(size_t lane, Number value) {
    std::memcpy(reinterpret_cast<char*>(parts) + lane * sizeof(Number), &value, sizeof(Number));
  }

  friend INLINE Pack operator+(Pack a, Pack b) { EACH_PART(a.parts[i] + b.parts[i]); }
  friend INLINE Pack operator-(Pack a, Pack b) { EACH_PART(a.parts[i] - b.parts[i]); }
  friend INLINE Pack operator*(Pack a, Pack b) { EACH_PART(a.parts[i] * b.parts[i]); }
  friend INLINE Pack operator/(Pack a, Pack b) { EACH_PART(a.parts[i] / b.parts[i]); }
  friend INLINE Pack least(Pack a, Pack b) { EACH_PART(a.parts[i] < b.parts[i] ? a.parts[i] : b.parts[i]); }
  friend INLINE Pack most(Pack a, Pack b) { EACH_PART(a.parts[i] > b.parts[i] ? a.parts[i] : b.parts[i]); }
  friend INLINE Pack multiplyAdd(Pack a, Pack b, Pack c) { EACH_PART(fused(a.parts[i], b.parts[i], c.parts[i])); }
  /** `value` where a ≤ b, and otherwise 0. */
  friend INLINE Pack whereAtMost(Pack a, Pack b, Pack value) {
    EACH_PART(a.parts[i] <= b.parts[i] ? value.parts[i] : Part{});
  }

 private:
  static INLINE Part loadPart(const Number* from) {
    Part part;
    std::memcpy(&part, from, sizeof(Part));
    return part;
  }
};

/** The transforms give each of eight series a lane, so that they are written as for one, with no ragged ends. */
constexpr size_t LANES = 8;
using Lanes = Pack<float, LANES>;

constexpr size_t piecesOf(size_t count, size_t size) { return (count + size - 1) / size; }

/** Keeps the compiler from turning a clamp to constants into comparisons and blends, which are slower. */
INLINE Lanes opaque(float value) {
  volatile float hidden = value;
  return Lanes::of(hidden);
}
