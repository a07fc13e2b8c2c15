// Covariances, and functions of symmetric matrices. reference/symmetric.ts is the plain form.
#pragma once
#include <algorithm>
#include <cmath>
#include <vector>

#include "fields.h"
#include "lanes.h"
#include "pool.h"

inline void addScaled(double* __restrict to, const double* __restrict from, double factor, size_t count) {
  for (size_t at = 0; at < count; at++) to[at] += factor * from[at];
}

/** Calls `work(from, to)` on runs of items that are each worth a task. */
template <class Work> void forRuns(size_t items, size_t costOfOne, Work work) {
  const size_t run = piecesOf(1 << 16, costOfOne + 1);
  inParallel(piecesOf(items, run), [&](size_t task) { work(task * run, std::min(items, (task + 1) * run)); });
}

inline void covariances(const Fields& job) {
  using Sums = Pack<double, 8>;
  const Series series = job.series("series");
  const size_t size = series.channels, length = series.length;
  double* const into = job.array<double>("into", series.count * size * size).values;
  const size_t padded = 8 * piecesOf(length, 8);
  forRuns(series.count, size * size * length / 8, [&](size_t from, size_t to) {
    std::vector<double> x(size * padded);
    for (size_t sample = from; sample < to; sample++) {
      double* const own = into + sample * size * size;
      for (size_t row = 0; row < size; row++) {
        std::copy_n(series.row(sample, row), length, &x[row * padded]);
        for (size_t column = 0; column <= row; column++) {
          Sums sums = Sums::of(0);
          for (size_t t = 0; t < padded; t += 8) {
            sums = multiplyAdd(Sums::load(&x[row * padded + t]), Sums::load(&x[column * padded + t]), sums);
          }
          double total = 0;
          for (size_t lane = 0; lane < 8; lane++) total += sums[lane];
          own[row * size + column] = own[column * size + row] = total / double(length);
        }
      }
    }
  });
}

/** Householder's reflections to a tridiagonal matrix, and then QR steps with Wilkinson's shift. */
class Eigen {
 public:
  explicit Eigen(size_t size) : size(size), values(size), vectors(size * size), beside(size), v(size), w(size) {}

  const size_t size;
  std::vector<double> values;
  /** One in each row. */
  std::vector<double> vectors;

  /** Uses up the matrix. */
  void solve(double* matrix) {
    reflect(matrix);
    size_t stepsLeft = 100 * size;
    for (size_t last = size - 1; last > 0 && stepsLeft > 0;) {
      size_t first = last;
      while (first > 0 && !isNegligible(first - 1)) first--;
      if (first == last) {
        last--;
      } else {
        step(first, last);
        stepsLeft--;
      }
    }
  }

 private:
  bool isNegligible(size_t at) const {
    return !(std::abs(beside[at]) > 1e-15 * (std::abs(values[at]) + std::abs(values[at + 1])));
  }

  void reflect(double* a) {
    std::fill(vectors.begin(), vectors.end(), 0.0);
    for (size_t k = 0; k < size; k++) vectors[k * size + k] = 1;
    for (size_t k = 0; k < size; k++) {
      values[k] = a[k * size + k];
      const size_t rest = size - k - 1;
      if (rest == 0) break;
      const double* x = a + k * size + k + 1;
      double tail = 0;
      for (size_t i = 1; i < rest; i++) tail += x[i] * x[i];
      beside[k] = x[0];
      if (tail == 0) continue;
      beside[k] = -std::copysign(std::sqrt(tail + x[0] * x[0]), x[0]);
      std::copy_n(x, rest, v.data());
      v[0] -= beside[k];
      const double beta = 2 / (tail + v[0] * v[0]);

      double* const corner = a + (k + 1) * (size + 1);
      std::fill(w.begin(), w.end(), 0.0);
      for (size_t i = 0; i < rest; i++) addScaled(w.data(), corner + i * size, beta * v[i], rest);
      double along = 0;
      for (size_t i = 0; i < rest; i++) along += v[i] * w[i];
      addScaled(w.data(), v.data(), -beta * along / 2, rest);
      for (size_t i = 0; i < rest; i++) {
        addScaled(corner + i * size, w.data(), -v[i], rest);
        addScaled(corner + i * size, v.data(), -w[i], rest);
      }

      double* const lower = &vectors[(k + 1) * size];
      std::fill(w.begin(), w.end(), 0.0);
      for (size_t i = 0; i < rest; i++) addScaled(w.data(), lower + i * size, v[i], size);
      for (size_t i = 0; i < rest; i++) addScaled(lower + i * size, w.data(), -beta * v[i], size);
    }
  }

  void step(size_t first, size_t last) {
    const double half = (values[last - 1] - values[last]) / 2, edge = beside[last - 1];
    const double shift = values[last] - edge * edge / (half + std::copysign(std::hypot(half, edge), half));
    double x = values[first] - shift, bulge = beside[first];
    for (size_t k = first; k < last; k++) {
      const double length = std::sqrt(x * x + bulge * bulge);
      const double c = length > 0 ? x / length : 1, s = length > 0 ? bulge / length : 0;
      if (k > first) beside[k - 1] = length;
      const double p = values[k], q = values[k + 1], r = beside[k];
      values[k] = c * c * p + 2 * c * s * r + s * s * q;
      values[k + 1] = s * s * p - 2 * c * s * r + c * c * q;
      x = beside[k] = c * s * (q - p) + (c * c - s * s) * r;
      if (k + 1 < last) {
        bulge = s * beside[k + 1];
        beside[k + 1] *= c;
      }
      double* __restrict upper = &vectors[k * size];
      double* __restrict lower = &vectors[(k + 1) * size];
      for (size_t at = 0; at < size; at++) {
        const double own = upper[at];
        upper[at] = c * own + s * lower[at];
        lower[at] = c * lower[at] - s * own;
      }
    }
  }

  std::vector<double> beside, v, w;
};

inline void multiplySquare(const double* a, const double* b, double* into, size_t size) {
  std::fill_n(into, size * size, 0.0);
  for (size_t row = 0; row < size; row++) {
    for (size_t term = 0; term < size; term++) addScaled(into + row * size, b + term * size, a[row * size + term], size);
  }
}

inline void mapSymmetric(const Fields& job) {
  const size_t size = job.count("size"), cells = size * size;
  expect(size > 0, "size");
  const Span<double> matrices = job.array<double>("matrices");
  double* const into = job.array<double>("into", matrices.size).values;
  const double* const sides = job.has("sides") ? job.array<double>("sides", cells).values : nullptr;
  const Fields function = job.nested("function");
  const bool isPower = function.has("power"), isLogarithm = function.has("logarithmFrom");
  const double term = function.number(isPower ? "power" : isLogarithm ? "logarithmFrom" : "exponentOf");

  forRuns(matrices.size / cells, 4 * size * cells, [&](size_t from, size_t to) {
    Eigen eigen(size);
    std::vector<double> matrix(cells), half(cells);
    for (size_t index = from; index < to; index++) {
      std::copy_n(&matrices[index * cells], cells, matrix.data());
      if (sides) {
        multiplySquare(sides, matrix.data(), half.data(), size);
        multiplySquare(half.data(), sides, matrix.data(), size);
      }
      double trace = 0;
      for (size_t k = 0; k < size; k++) trace += matrix[k * (size + 1)];
      eigen.solve(matrix.data());
      double* const own = into + index * cells;
      std::fill_n(own, cells, 0.0);
      for (size_t k = 0; k < size; k++) {
        const double value = eigen.values[k];
        double mapped;
        if (isPower) mapped = std::pow(value, term);
        else if (isLogarithm) mapped = std::log(value + term * (1 + trace));
        else mapped = std::exp(value * term);
        const double* vector = &eigen.vectors[k * size];
        for (size_t row = 0; row < size; row++) addScaled(own + row * size, vector, mapped * vector[row], size);
      }
    }
  });
}
