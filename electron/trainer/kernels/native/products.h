// The matrix product, which is nearly all of a ridge. reference/products.ts is the plain form.
#pragma once
#include <algorithm>
#include <vector>

#include "fields.h"
#include "lanes.h"
#include "pool.h"

template <class Number> class Product {
  /** A tile of sums fills twelve of the sixteen registers. */
  static constexpr size_t ROWS = 6;
  static constexpr size_t COLUMNS = 64 / sizeof(Number);
  /** So many terms are summed in the factors' own precision, and those sums in double precision. */
  static constexpr size_t DEPTH = 256;
  /** What is copied at once, and the tiles of one task, which stay in the second cache. */
  static constexpr size_t COPIED_DEPTH = 4 * DEPTH;
  static constexpr size_t TASK_ROWS = 16 * ROWS;
  static constexpr size_t TASK_COLUMNS = 256;
  static constexpr size_t WORTH_THREADS = 1 << 20;
  using Row = Pack<Number, COLUMNS>;

 public:
  Product(Matrix<Number> a, Matrix<Number> b, Matrix<double> into, double factor, bool isLower)
      : a(a), b(b.transposed()), into(into), factor(factor), isLower(isLower) {}

  void add() {
    static std::vector<Number> left;
    static std::vector<Row> right;
    const size_t down = piecesOf(a.rows, TASK_ROWS), across = piecesOf(b.rows, TASK_COLUMNS);
    for (size_t first = 0; first < a.columns; first += COPIED_DEPTH) {
      const size_t depth = std::min(COPIED_DEPTH, a.columns - first);
      left.resize(std::max(left.size(), piecesOf(a.rows, ROWS) * ROWS * depth));
      right.resize(std::max(right.size(), piecesOf(b.rows, COLUMNS) * depth));
      Number* const ofRight = reinterpret_cast<Number*>(right.data());
      share(down + across, [&](size_t task) {
        if (task < down) copy<ROWS>(a, task * TASK_ROWS, TASK_ROWS, first, depth, left.data());
        else copy<COLUMNS>(b, (task - down) * TASK_COLUMNS, TASK_COLUMNS, first, depth, ofRight);
      });
      share(down * across, [&](size_t task) {
        addBlock(task % down * TASK_ROWS, task / down * TASK_COLUMNS, depth, left.data(), ofRight);
      });
    }
  }

 private:
  void share(size_t tasks, const std::function<void(size_t)>& work) const {
    if ((a.rows + ROWS) * (b.rows + COLUMNS) * a.columns >= WORTH_THREADS) return inParallel(tasks, work);
    for (size_t task = 0; task < tasks; task++) work(task);
  }

  /** Into strips of `SIZE` rows, each in the order in which a tile reads it. Rows past the end repeat the last. */
  template <size_t SIZE>
  static void copy(const Matrix<Number>& from, size_t top, size_t rows, size_t first, size_t depth, Number* to) {
    for (size_t strip = top; strip < std::min(top + rows, from.rows); strip += SIZE) {
      const Number* source[SIZE];
      for (size_t row = 0; row < SIZE; row++) source[row] = &from.at(std::min(strip + row, from.rows - 1), first);
      Number* target = to + strip * depth;
      const size_t stride = from.columnStride;
      for (size_t term = 0; term < depth; term++) {
        UNROLLED for (size_t row = 0; row < SIZE; row++) target[term * SIZE + row] = source[row][term * stride];
      }
    }
  }

  void addBlock(size_t top, size_t side, size_t depth, const Number* left, const Number* right) const {
    for (size_t term = 0; term < depth; term += DEPTH) {
      for (size_t column = side; column < std::min(side + TASK_COLUMNS, b.rows); column += COLUMNS) {
        for (size_t row = top; row < std::min(top + TASK_ROWS, a.rows); row += ROWS) {
          if (isLower && column >= row + ROWS) continue;
          addTile(row, column, std::min(DEPTH, depth - term), left + row * depth + term * ROWS,
                  right + column * depth + term * COLUMNS);
        }
      }
    }
  }

  void addTile(size_t top, size_t side, size_t depth, const Number* left, const Number* right) const {
    const size_t rows = std::min(ROWS, a.rows - top);
#if defined(__GNUC__)
    for (size_t row = 0; row < rows; row++) {
      for (size_t at = 0; at <= COLUMNS; at += 8) __builtin_prefetch(&into.at(top + row, side) + at, 1);
    }
#endif
    Row sums[ROWS];
    UNROLLED for (size_t row = 0; row < ROWS; row++) sums[row] = Row::of(0);
#pragma GCC unroll 4
    for (size_t term = 0; term < depth; term++) {
      const Row other = Row::load(right + term * COLUMNS);
      UNROLLED for (size_t row = 0; row < ROWS; row++) {
        sums[row] = multiplyAdd(Row::of(left[term * ROWS + row]), other, sums[row]);
      }
    }
    Number tile[ROWS][COLUMNS];
    UNROLLED for (size_t row = 0; row < ROWS; row++) sums[row].store(tile[row]);
    const double scale = factor;
    for (size_t row = 0; row < rows; row++) {
      double* target = &into.at(top + row, side);
      const size_t end = isLower ? std::min(b.rows, top + row + 1) : b.rows;
      if (side + COLUMNS <= end) {
        for (size_t column = 0; column < COLUMNS; column++) target[column] += scale * tile[row][column];
      } else {
        for (size_t column = 0; side + column < end; column++) target[column] += scale * tile[row][column];
      }
    }
  }

  const Matrix<Number> a, b;
  const Matrix<double> into;
  const double factor;
  const bool isLower;
};

template <class Number> void addProductOf(const Fields& job) {
  const Matrix<Number> a = job.matrix<Number>("a"), b = job.matrix<Number>("b");
  const Matrix<double> into = job.matrix<double>("into");
  expect(a.columns == b.rows && into.rows == a.rows && into.columns == b.columns && into.columnStride == 1, "product");
  Product<Number>(a, b, into, job.has("factor") ? job.number("factor") : 1, job.flag("isLower")).add();
}

inline void addProduct(const Fields& job) {
  if (job.nested("a").holds<float>("values")) addProductOf<float>(job);
  else addProductOf<double>(job);
}
