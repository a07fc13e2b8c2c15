// A register of floats, and loops over runs of any length.
#define INLINE inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

constexpr Size LANES = VECTOR_BYTES / sizeof(float);
typedef int32_t Integers __attribute__((vector_size(VECTOR_BYTES)));

#if VECTOR_BYTES == 64
using Vector = __m512;
INLINE Vector spread(float value) { return _mm512_set1_ps(value); }
INLINE Vector fused(Vector a, Vector b, Vector c) { return _mm512_fmadd_ps(a, b, c); }
INLINE Vector load(const float* from, Size count = LANES) {
  return count >= LANES ? _mm512_loadu_ps(from) : _mm512_maskz_loadu_ps((1 << count) - 1, from);
}
INLINE void store(float* to, Vector value, Size count = LANES) {
  count >= LANES ? _mm512_storeu_ps(to, value) : _mm512_mask_storeu_ps(to, (1 << count) - 1, value);
}
#else
using Vector = __m256;
INLINE Vector spread(float value) { return _mm256_set1_ps(value); }
INLINE Vector fused(Vector a, Vector b, Vector c) { return _mm256_fmadd_ps(a, b, c); }
INLINE __m256i firstLanes(Size count) { return __m256i(Integers{0, 1, 2, 3, 4, 5, 6, 7} < int32_t(count)); }
INLINE Vector load(const float* from, Size count = LANES) {
  return count >= LANES ? _mm256_loadu_ps(from) : _mm256_maskload_ps(from, firstLanes(count));
}
INLINE void store(float* to, Vector value, Size count = LANES) {
  count >= LANES ? _mm256_storeu_ps(to, value) : _mm256_maskstore_ps(to, firstLanes(count), value);
}
#endif

/** Gives `work` the start of each vector, and how many of its lanes are in the run. */
template <class Work> __attribute__((flatten)) inline void eachVector(Size count, Work work) {
  Size at = 0;
  for (; at + LANES <= count; at += LANES) work(at, LANES);
  if (at < count) work(at, count - at);
}

/** For runs that are too short to be worth a call of memcpy or memset. */
INLINE void copy(const float* from, float* to, Size count) {
  for (Size at = 0; at < count; at += LANES) store(to + at, load(from + at, count - at), count - at);
}
INLINE void clear(float* to, Size count) {
  for (Size at = 0; at < count; at += LANES) store(to + at, Vector{}, count - at);
}
INLINE void addTo(const float* from, float* to, Size count) {
  for (Size at = 0; at < count; at += LANES) {
    store(to + at, load(to + at, count - at) + load(from + at, count - at), count - at);
  }
}

/** Into the second cache. An address that is not mapped is passed over. */
INLINE void fetchAhead(const float* from, Size count) {
  for (Size at = 0; at < count; at += 16) __builtin_prefetch(from + at, 0, 2);
}

/** Room for a task's work, which the thread's next call takes back. */
inline float* scratch(Size count) {
  constexpr uintptr_t LINE = 64;
  thread_local std::vector<float> room;
  if (room.size() < count + LINE) room.resize(count + LINE);
  return reinterpret_cast<float*>((reinterpret_cast<uintptr_t>(room.data()) + LINE - 1) & -LINE);
}
