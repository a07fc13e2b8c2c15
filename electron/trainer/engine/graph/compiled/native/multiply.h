// The product of matrices that fit the cache. Each sum runs from its first term to its last.

/** As many sums as the registers hold. */
constexpr Size BLOCK_ROWS = 6;
constexpr Size BLOCK_VECTORS = LANES == 16 ? 4 : 2;
/** The columns of the right side that are taken together. */
constexpr Size PANEL = BLOCK_VECTORS * LANES;
/** A panel of this depth stays in the first cache. */
constexpr Size DEPTH = 128;

/** Strides are from one row to the next, and `aStep` is from one column of `a` to the next. */
struct Product {
  const float* a;
  Size aStride;
  Size aStep;
  const float* b;
  Size bStride;
  float* c;
  Size cStride;
  Size depth;
  bool addsToC;
};

template <Size ROWS, Size VECTORS> INLINE void multiplyBlock(const Product& p, Size row, Size column, Size lanes) {
  const Size aStride = p.aStride, aStep = p.aStep, bStride = p.bStride, cStride = p.cStride;
  const float* a = p.a + row * aStride;
  const float* b = p.b + column;
  float* c = p.c + row * cStride + column;
  Vector sums[ROWS][VECTORS];
  UNROLLED for (Size i = 0; i < ROWS; i++) {
    UNROLLED for (Size j = 0; j < VECTORS; j++) {
      sums[i][j] = p.addsToC ? load(c + i * cStride + j * LANES, lanes) : Vector{};
    }
  }
  for (Size left = p.depth; left > 0; left--, a += aStep, b += bStride) {
    Vector right[VECTORS];
    UNROLLED for (Size j = 0; j < VECTORS; j++) right[j] = load(b + j * LANES, lanes);
    UNROLLED for (Size i = 0; i < ROWS; i++) {
      const Vector factor = spread(a[i * aStride]);
      UNROLLED for (Size j = 0; j < VECTORS; j++) sums[i][j] = fused(factor, right[j], sums[i][j]);
    }
  }
  UNROLLED for (Size i = 0; i < ROWS; i++) {
    UNROLLED for (Size j = 0; j < VECTORS; j++) store(c + i * cStride + j * LANES, sums[i][j], lanes);
  }
}

template <Size VECTORS, bool IS_RAGGED = false> void multiplyPanel(const Product& p, Size rows, Size column, Size width) {
  const Size lanes = IS_RAGGED ? width : LANES;
  Size row = 0;
  // A single vector across needs twice the rows to keep the processor busy.
  for (; VECTORS == 1 && rows - row >= 2 * BLOCK_ROWS; row += 2 * BLOCK_ROWS) {
    multiplyBlock<2 * BLOCK_ROWS, 1>(p, row, column, lanes);
  }
  // Eight rows go as four and four, since a block of two has too few sums to keep the processor busy.
  for (; rows - row >= BLOCK_ROWS && rows - row != 8; row += BLOCK_ROWS) {
    multiplyBlock<BLOCK_ROWS, VECTORS>(p, row, column, lanes);
  }
  for (; rows - row >= 4; row += 4) multiplyBlock<4, VECTORS>(p, row, column, lanes);
  for (; rows - row >= 2; row += 2) multiplyBlock<2, VECTORS>(p, row, column, lanes);
  if (row < rows) multiplyBlock<1, VECTORS>(p, row, column, lanes);
}

inline void multiply(const Product& p, Size rows, Size columns) {
  Size at = 0;
  for (; columns - at >= PANEL; at += PANEL) multiplyPanel<BLOCK_VECTORS>(p, rows, at, PANEL);
  for (; columns - at >= 2 * LANES; at += 2 * LANES) multiplyPanel<2>(p, rows, at, 2 * LANES);
  for (; columns - at >= LANES; at += LANES) multiplyPanel<1>(p, rows, at, LANES);
  if (at < columns) multiplyPanel<1, true>(p, rows, at, columns - at);
}

/** Turns four rows of eight values into eight rows of a panel. */
INLINE void turnBlock(const float* from, Size stride, float* to) {
  __m256 rows[4];
  UNROLLED for (Size i = 0; i < 4; i++) rows[i] = _mm256_loadu_ps(from + i * stride);
  const __m256 low[] = {_mm256_unpacklo_ps(rows[0], rows[1]), _mm256_unpacklo_ps(rows[2], rows[3])};
  const __m256 high[] = {_mm256_unpackhi_ps(rows[0], rows[1]), _mm256_unpackhi_ps(rows[2], rows[3])};
  const __m256 columns[] = {_mm256_shuffle_ps(low[0], low[1], 0x44), _mm256_shuffle_ps(low[0], low[1], 0xee),
                            _mm256_shuffle_ps(high[0], high[1], 0x44), _mm256_shuffle_ps(high[0], high[1], 0xee)};
  UNROLLED for (Size i = 0; i < 4; i++) {
    _mm_storeu_ps(to + i * PANEL, _mm256_castps256_ps128(columns[i]));
    _mm_storeu_ps(to + (i + 4) * PANEL, _mm256_extractf128_ps(columns[i], 1));
  }
}

/** Copies part of a matrix, or of its transpose, into rows of PANEL values, which lie close together in the cache. */
template <bool IS_TURNED> void pack(const float* from, Size stride, Size depth, Size width, float* panel) {
  if (!IS_TURNED) {
    for (Size k = 0; k < depth; k++) {
      fetchAhead(from + (k + 32) * stride, width);
      copy(from + k * stride, panel + k * PANEL, width);
    }
    return;
  }
  const Size wholeWidth = width / 4 * 4, wholeDepth = depth / 8 * 8;
  for (Size j = 0; j < wholeWidth; j += 4) {
    for (Size i = 16; i < 20; i++) fetchAhead(from + (j + i) * stride, depth);
    for (Size k = 0; k < wholeDepth; k += 8) turnBlock(from + j * stride + k, stride, panel + k * PANEL + j);
  }
  for (Size j = 0; j < width; j++) {
    for (Size k = j < wholeWidth ? wholeDepth : 0; k < depth; k++) panel[k * PANEL + j] = from[j * stride + k];
  }
}

/** A whole matrix in panels, for one that is the right side of many products. */
struct Packed {
  float* panels;
  Size depth;
  Size columns;

  static Size roomFor(Size depth, Size columns) { return depth * piecesOf(columns, PANEL) * PANEL; }

  template <bool IS_TURNED> void fill(const float* matrix) const {
    for (Size at = 0; at < columns; at += PANEL) {
      const float* from = matrix + (IS_TURNED ? at * depth : at);
      pack<IS_TURNED>(from, IS_TURNED ? depth : columns, depth, std::min(PANEL, columns - at), panels + at * depth);
    }
  }

  void times(const float* a, Size aStride, Size rows, float* c, Size cStride) const {
    for (Size at = 0; at < columns; at += PANEL) {
      for (Size k = 0; k < depth; k += DEPTH) {
        const float* panel = panels + at * depth + k * PANEL;
        multiply({a + k, aStride, 1, panel, PANEL, c + at, cStride, std::min(DEPTH, depth - k), k > 0}, rows,
                 std::min(PANEL, columns - at));
      }
    }
  }
};
