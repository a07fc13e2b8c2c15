// What the transforms share: series laid side by side in lanes, and sorting them there.
#pragma once
#include <algorithm>
#include <vector>

#include "fields.h"
#include "lanes.h"
#include "pool.h"

/** Up to eight samples, with zeros before and after each channel. A channel is only laid out if it is asked for. */
class Octet {
 public:
  Octet(const Series& series, size_t first, size_t margin)
      : series(series), first(first), count(std::min(LANES, series.count - first)), margin(margin),
        laid(series.channels), total(series.channels > 1 ? series.length + 2 * margin : 0, Lanes::of(0)) {}

  /** It lasts until the next call. */
  const Lanes* sumOf(const int32_t* channels, size_t many) {
    if (many == 1) return channel(channels[0]);
    Lanes* sum = total.data() + margin;
    const Lanes* before = channel(channels[0]);
    for (size_t index = 1; index < many; index++, before = sum) {
      const Lanes* next = channel(channels[index]);
      for (size_t t = 0; t < series.length; t++) sum[t] = before[t] + next[t];
    }
    return sum;
  }

  INLINE void write(const Matrix<float>& features, size_t column, const Lanes& values) const {
    for (size_t lane = 0; lane < count; lane++) features.at(first + lane, column) = values[lane];
  }

 private:
  const Lanes* channel(size_t index) {
    std::vector<Lanes>& own = laid[index];
    if (own.empty()) {
      own.assign(series.length + 2 * margin, Lanes::of(0));
      for (size_t lane = 0; lane < count; lane++) {
        const float* row = series.row(first + lane, index);
        for (size_t t = 0; t < series.length; t++) own[margin + t].set(lane, row[t]);
      }
    }
    return own.data() + margin;
  }

  const Series series;
  const size_t first, count, margin;
  std::vector<std::vector<Lanes>> laid;
  std::vector<Lanes> total;
};

/** Calls `work(first sample, from, to)`. The items are only divided where there are too few samples for the threads. */
template <class Work> void forOctets(size_t samples, size_t items, Work work) {
  const size_t octets = piecesOf(samples, LANES);
  if (octets == 0 || items == 0) return;
  const size_t pieces = std::min(items, piecesOf(8 * Pool::shared().threads, octets));
  inParallel(octets * pieces, [&](size_t task) {
    const size_t piece = task % pieces;
    work(task / pieces * LANES, piece * items / pieces, (piece + 1) * items / pieces);
  });
}

/** Batcher's merge exchange, whose comparisons do not depend on the values, and so sort every lane at once. */
inline void sortLanes(Lanes* values, size_t count) {
  size_t top = 1;
  while (2 * top < count) top *= 2;
  for (size_t run = top; run > 0; run /= 2) {
    for (size_t reach = top, first = 0, gap = run;; gap = reach - run, reach /= 2, first = run) {
      for (size_t start = first; start + gap < count; start += 2 * run) {
        for (size_t at = start, end = std::min(start + run, count - gap); at < end; at++) {
          const Lanes a = values[at];
          const Lanes b = values[at + gap];
          values[at] = least(a, b);
          values[at + gap] = most(a, b);
        }
      }
      if (reach == run) break;
    }
  }
}
