// QUANT's quantiles of intervals. reference/quantiles.ts is the plain form.
#pragma once
#include "series.h"

constexpr size_t quantilesOf(size_t width) { return 1 + (width - 1) / 4; }

inline void quantiles(const Fields& job) {
  const Series series = job.series("series");
  const Span<int32_t> starts = job.indices("starts", 0, series.length);
  const Span<int32_t> widths = job.indices("widths", starts.size, series.length + 1);
  size_t perChannel = 0;
  for (size_t interval = 0; interval < starts.size; interval++) {
    expect(widths[interval] > 0 && size_t(starts[interval]) + widths[interval] <= series.length, "widths");
    perChannel += quantilesOf(widths[interval]);
  }
  const Matrix<float> into = job.features("into", series.count, series.channels * perChannel);

  forOctets(series.count, series.channels, [&](size_t first, size_t from, size_t to) {
    std::vector<Lanes> sorted(series.length);
    for (int32_t channel = int32_t(from); size_t(channel) < to; channel++) {
      Octet octet(series, first, 0);
      const Lanes* x = octet.sumOf(&channel, 1);
      size_t column = channel * perChannel;
      for (size_t interval = 0; interval < starts.size; interval++) {
        const size_t width = widths[interval];
        const size_t count = quantilesOf(width);
        std::copy_n(x + starts[interval], width, sorted.data());
        sortLanes(sorted.data(), width);
        // About the median, so that an offset costs the sum no digits.
        const Lanes middle = sorted[width / 2];
        Lanes total = Lanes::of(0);
        for (size_t t = 0; t < width; t++) total = total + (sorted[t] - middle);
        const Lanes mean = middle + total / Lanes::of(float(width));
        for (size_t index = 0; index < count; index++) {
          const double place = double(width - 1) * (count == 1 ? 0.5 : double(index) / double(count - 1));
          const size_t below = size_t(place);
          const Lanes step = sorted[std::min(below + 1, width - 1)] - sorted[below];
          const Lanes value = multiplyAdd(step, Lanes::of(float(place - double(below))), sorted[below]);
          octet.write(into, column++, index % 2 ? value - mean : value);
        }
      }
    }
  });
}
