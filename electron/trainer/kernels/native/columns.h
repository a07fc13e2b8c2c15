// Statistics of features, and scaling by them. reference/columns.ts is the plain form.
#pragma once
#include <algorithm>

#include "fields.h"
#include "lanes.h"
#include "pool.h"

constexpr size_t COLUMNS_A_TASK = 512;

inline void measureColumns(const Fields& job) {
  const Matrix<float> features = job.matrix<float>("features");
  expect(features.columnStride == 1, "features");
  double* const means = job.array<double>("means", features.columns).values;
  double* const squares = job.array<double>("squares", features.columns).values;
  double* const zeros = job.array<double>("zeros", features.columns).values;
  inParallel(piecesOf(features.columns, COLUMNS_A_TASK), [&](size_t task) {
    const size_t first = task * COLUMNS_A_TASK;
    const size_t count = std::min(COLUMNS_A_TASK, features.columns - first);
    double total[COLUMNS_A_TASK] = {}, spread[COLUMNS_A_TASK] = {};
    int32_t empty[COLUMNS_A_TASK] = {};
    for (size_t row = 0; row < features.rows; row++) {
      const float* values = &features.at(row, first);
      const float* origin = &features.at(0, first);
      for (size_t at = 0; at < count; at++) {
        // From the first row, so that an offset costs the squares no digits.
        const double gap = double(values[at]) - origin[at];
        total[at] += gap;
        spread[at] += gap * gap;
        empty[at] += values[at] == 0;
      }
    }
    for (size_t at = 0; at < count && features.rows > 0; at++) {
      const double shift = total[at] / double(features.rows);
      means[first + at] = features.at(0, first + at) + shift;
      squares[first + at] = std::max(0.0, spread[at] - shift * total[at]);
      zeros[first + at] = empty[at];
    }
  });
}

inline void scaleColumns(const Fields& job) {
  const Matrix<float> features = job.matrix<float>("features");
  expect(features.columnStride == 1, "features");
  const float* const centres = job.array<float>("centres", features.columns).values;
  const float* const scales = job.array<float>("scales", features.columns).values;
  const float* const gates = job.has("gates") ? job.array<float>("gates", features.columns).values : nullptr;
  const size_t rowsATask = piecesOf(1 << 16, features.columns + 1);
  inParallel(piecesOf(features.rows, rowsATask), [&](size_t task) {
    for (size_t row = task * rowsATask; row < std::min(features.rows, (task + 1) * rowsATask); row++) {
      float* values = &features.at(row, 0);
      for (size_t at = 0; at < features.columns; at++) {
        const float opened = gates ? values[at] * gates[at] : 1;
        values[at] = (values[at] - centres[at] * (opened < 1 ? opened : 1)) * scales[at];
      }
    }
  });
}
