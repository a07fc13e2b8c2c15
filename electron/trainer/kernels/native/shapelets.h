// The distances of short patterns to every window of a series. reference/shapelets.ts is the plain form.
#pragma once
#include <cmath>

#include "series.h"

constexpr size_t SHAPELET_POINTS = 11;
/** So many shapelets read one channel, and are worked out together. */
constexpr size_t SQUAD = 4;
constexpr size_t SHAPELET_STEPS = 36;

/** A row of the table. Its points have a mean of 0. */
struct Shapelet {
  float points[SHAPELET_POINTS], level, threshold, slope;
};

struct Window {
  Lanes points[SHAPELET_POINTS], level, variance;
};

/** With a `floor`, to a variance of 1 and a level of 0. Otherwise the values are only divided by `unit`. */
inline void readWindow(const Lanes* x, size_t dilation, float floor, float unit, Window& window) {
  const Lanes share = Lanes::of(1.f / SHAPELET_POINTS);
  Lanes shift = Lanes::of(0), variance = shift;
  // From the first point, so that an offset costs no digits.
  UNROLLED for (size_t at = 0; at < SHAPELET_POINTS; at++) shift = shift + (x[at * dilation] - x[0]);
  shift = shift * share;
  UNROLLED for (size_t at = 0; at < SHAPELET_POINTS; at++) {
    window.points[at] = (x[at * dilation] - x[0] - shift) * Lanes::of(1 / unit);
    variance = multiplyAdd(window.points[at], window.points[at], variance);
  }
  window.variance = variance * share;
  window.level = floor > 0 ? Lanes::of(0) : (x[0] + shift) * Lanes::of(1 / unit);
  if (!(floor > 0)) return;
  float gains[LANES];
  (window.variance + Lanes::of(floor)).store(gains);
  for (float& gain : gains) gain = 1 / std::sqrt(gain);
  const Lanes gain = Lanes::load(gains);
  UNROLLED for (size_t at = 0; at < SHAPELET_POINTS; at++) window.points[at] = window.points[at] * gain;
  window.variance = window.variance * gain * gain;
}

struct Closeness {
  Lanes nearest = Lanes::of(INFINITY), matches = Lanes::of(0);
};

/** Three windows and four shapelets at once, whose twelve sums stay in registers. */
inline void compareSquad(const Window* windows, size_t steps, const Shapelet* squad, Closeness* found) {
  Lanes products[SHAPELET_STEPS][SQUAD];
  for (size_t t = 0; t < steps; t += 3) {
    Lanes sums[3][SQUAD];
    UNROLLED for (size_t step = 0; step < 3; step++) {
      UNROLLED for (size_t own = 0; own < SQUAD; own++) sums[step][own] = Lanes::of(0);
    }
#pragma GCC unroll 1
    for (size_t at = 0; at < SHAPELET_POINTS; at++) {
      UNROLLED for (size_t own = 0; own < SQUAD; own++) {
        const Lanes point = Lanes::of(squad[own].points[at]);
        UNROLLED for (size_t step = 0; step < 3; step++) {
          sums[step][own] = multiplyAdd(point, windows[t + step].points[at], sums[step][own]);
        }
      }
    }
    UNROLLED for (size_t step = 0; step < 3; step++) {
      UNROLLED for (size_t own = 0; own < SQUAD; own++) products[t + step][own] = sums[step][own];
    }
  }
  const Lanes zero = opaque(0), one = opaque(1), twice = Lanes::of(-2.f / SHAPELET_POINTS);
  for (size_t own = 0; own < SQUAD; own++) {
    const Shapelet& shapelet = squad[own];
    float squares = 0;
    for (float point : shapelet.points) squares += point * point;
    const Lanes variance = Lanes::of(squares / SHAPELET_POINTS), level = Lanes::of(shapelet.level);
    const Lanes slope = Lanes::of(-shapelet.slope), foot = Lanes::of(shapelet.threshold * shapelet.slope + 0.5f);
    Lanes nearest = found[own].nearest, matches = zero;
    for (size_t t = 0; t < steps; t++) {
      const Lanes gap = windows[t].level - level;
      const Lanes distance = multiplyAdd(gap, gap, multiplyAdd(products[t][own], twice, windows[t].variance + variance));
      nearest = least(nearest, distance);
      matches = matches + least(most(multiplyAdd(distance, slope, foot), zero), one);
    }
    found[own] = {nearest, found[own].matches + matches};
  }
}

inline void shapelets(const Fields& job) {
  const Series series = job.series("series");
  const size_t dilation = job.count("dilation");
  const Span<int32_t> channels = job.indices("channels", 0, series.channels);
  const size_t count = SQUAD * channels.size;
  const Span<float> numbers = job.array<float>("table", count * sizeof(Shapelet) / sizeof(float));
  const Shapelet* table = reinterpret_cast<const Shapelet*>(numbers.values);
  const Matrix<float> into = job.features("into", series.count, 2 * count);
  const float floor = float(job.number("floor")), unit = float(job.number("unit")), offset = float(job.number("near"));
  expect((SHAPELET_POINTS - 1) * dilation < series.length, "dilation");
  const size_t places = series.length - (SHAPELET_POINTS - 1) * dilation;

  forOctets(series.count, channels.size, [&](size_t first, size_t from, size_t to) {
    Octet octet(series, first, 0);
    std::vector<Closeness> found(SQUAD * (to - from));
    std::vector<Window> windows(SHAPELET_STEPS);
    for (size_t start = from, end = from; start < to; start = end) {
      while (end < to && channels[end] == channels[start]) end++;
      const Lanes* x = octet.sumOf(&channels[start], 1);
      for (size_t t = 0; t < places; t += SHAPELET_STEPS) {
        const size_t steps = std::min(SHAPELET_STEPS, places - t);
        for (size_t step = 0; step < steps; step++) readWindow(x + t + step, dilation, floor, unit, windows[step]);
        for (size_t squad = start; squad < end; squad++) {
          compareSquad(windows.data(), steps, table + SQUAD * squad, &found[SQUAD * (squad - from)]);
        }
      }
    }
    for (size_t index = 0; index < found.size(); index++) {
      float roots[LANES];
      (most(found[index].nearest, Lanes::of(0)) + Lanes::of(offset)).store(roots);
      for (float& root : roots) root = std::sqrt(root);
      octet.write(into, SQUAD * from + index, Lanes::load(roots));
      octet.write(into, count + SQUAD * from + index, found[index].matches);
    }
  });
}
