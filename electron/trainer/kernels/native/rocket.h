// MiniRocket's convolutions, and its and MultiRocket's pooling. reference/rocket.ts is the plain form.
#pragma once
#include "series.h"

/** A row of the table of kernels. */
struct RocketKernel {
  int32_t dilation, taps[3], margin, biases, channelCount, channels[9];
};

inline Span<RocketKernel> rocketKernelsIn(const Fields& job, const Series& series) {
  const Span<int32_t> table = job.indices("table", 0, INT32_MAX);
  const Span<RocketKernel> kernels{reinterpret_cast<RocketKernel*>(table.values),
                                   table.size * sizeof(int32_t) / sizeof(RocketKernel)};
  for (size_t index = 0; index < kernels.size; index++) {
    const RocketKernel& own = kernels[index];
    expect(size_t(own.dilation) <= series.length && 2 * size_t(own.margin) < series.length, "dilation");
    expect(own.channelCount > 0 && size_t(own.channelCount) <= std::min<size_t>(9, series.channels), "channels");
    for (int32_t tap : own.taps) expect(tap < 9, "taps");
    for (int32_t channel : own.channels) expect(size_t(channel) < series.channels, "channels");
  }
  return kernels;
}

/** Where each kernel's biases begin, and then their count. */
inline std::vector<size_t> firstBiasesOf(const Span<RocketKernel>& kernels) {
  std::vector<size_t> firsts{0};
  for (size_t index = 0; index < kernels.size; index++) firsts.push_back(firsts.back() + kernels[index].biases);
  return firsts;
}

inline size_t marginFor(const Span<RocketKernel>& kernels) {
  int32_t widest = 0;
  for (size_t index = 0; index < kernels.size; index++) widest = std::max(widest, kernels[index].dilation);
  return 4 * size_t(widest);
}

inline void rocketQuantiles(const Fields& job) {
  const Series series = job.series("series");
  const Span<RocketKernel> kernels = rocketKernelsIn(job, series);
  const std::vector<size_t> firsts = firstBiasesOf(kernels);
  const Span<int32_t> cases = job.indices("cases", kernels.size, series.count);
  const Span<float> shares = job.array<float>("shares", firsts.back());
  const Span<float> biases = job.array<float>("biases", firsts.back());
  const Span<float> spreads = job.array<float>("spreads", kernels.size);
  const size_t length = series.length;
  const size_t margin = marginFor(kernels);

  inParallel(piecesOf(kernels.size, LANES), [&](size_t task) {
    const size_t count = std::min(LANES, kernels.size - task * LANES);
    std::vector<Lanes> sorted(length, Lanes::of(0));
    std::vector<float> padded(length + 2 * margin);
    std::vector<float> outputs(length);
    for (size_t lane = 0; lane < count; lane++) {
      const RocketKernel& own = kernels[task * LANES + lane];
      float* x = padded.data() + margin;
      std::fill(x, x + length, 0.f);
      for (int32_t index = 0; index < own.channelCount; index++) {
        const float* row = series.row(cases[task * LANES + lane], own.channels[index]);
        for (size_t t = 0; t < length; t++) x[t] += row[t];
      }
      std::fill(outputs.begin(), outputs.end(), 0.f);
      for (int32_t tap = 0; tap < 9; tap++) {
        const float weight = std::count(own.taps, own.taps + 3, tap) ? 2.f : -1.f;
        const float* shifted = x + ptrdiff_t(tap - 4) * own.dilation;
        for (size_t t = 0; t < length; t++) outputs[t] += weight * shifted[t];
      }
      for (size_t t = 0; t < length; t++) sorted[t].set(lane, outputs[t]);
    }
    sortLanes(sorted.data(), length);
    for (size_t lane = 0; lane < count; lane++) {
      const auto quantile = [&](double share) {
        const double place = std::min(1.0, std::max(0.0, share)) * double(length - 1);
        const size_t below = size_t(place);
        const double low = sorted[below][lane];
        return float(low + (place - double(below)) * (sorted[std::min(below + 1, length - 1)][lane] - low));
      };
      const size_t kernel = task * LANES + lane;
      for (size_t bias = firsts[kernel]; bias < firsts[kernel + 1]; bias++) biases[bias] = quantile(shares[bias]);
      spreads[kernel] = quantile(0.9) - quantile(0.1);
    }
  });
}

/** A kernel's outputs in units of the ramp's width, so that a value is above a bias by their difference, held to 0..1. */
struct RocketOutputs {
  const Lanes* values;
  size_t count;
  float slope;
  float footOf(float bias) const { return bias * slope - 0.5f; }
};

template <size_t BIASES>
INLINE void poolShares(const RocketOutputs& outputs, const float* biases, Lanes* features) {
  const Lanes zero = opaque(0), one = opaque(1);
  Lanes foot[BIASES], count[BIASES];
  UNROLLED for (size_t i = 0; i < BIASES; i++) {
    foot[i] = Lanes::of(outputs.footOf(biases[i]));
    count[i] = zero;
  }
  for (size_t t = 0; t < outputs.count; t++) {
    const Lanes value = outputs.values[t];
    // As multiply-adds, the sums go to units that the clamps leave idle.
    UNROLLED for (size_t i = 0; i < BIASES; i++) {
      count[i] = multiplyAdd(least(most(value - foot[i], zero), one), one, count[i]);
    }
  }
  UNROLLED for (size_t i = 0; i < BIASES; i++) features[i] = count[i] / Lanes::of(float(outputs.count));
}

/** `places` holds 1, 2, 3 and so on. */
template <size_t BIASES>
INLINE void poolFour(const RocketOutputs& outputs, const float* biases, const float* places, Lanes* features) {
  const Lanes zero = opaque(0), one = opaque(1);
  Lanes foot[BIASES], count[BIASES], total[BIASES], placed[BIASES], run[BIASES], longest[BIASES];
  UNROLLED for (size_t i = 0; i < BIASES; i++) {
    foot[i] = Lanes::of(outputs.footOf(biases[i]));
    count[i] = total[i] = placed[i] = run[i] = longest[i] = zero;
  }
  const auto visit = [&](size_t t, bool isInside) {
    const Lanes value = outputs.values[t];
    UNROLLED for (size_t i = 0; i < BIASES; i++) {
      const Lanes above = least(most(value - foot[i], zero), one);
      count[i] = count[i] + above;
      total[i] = multiplyAdd(above, value, total[i]);
      placed[i] = multiplyAdd(above, Lanes::of(places[t]), placed[i]);
      if (!isInside) continue;
      run[i] = multiplyAdd(above, run[i], above);
      longest[i] = most(longest[i], run[i]);
    }
  };
  // The two ends bound every stretch, whatever their values.
  visit(0, false);
  for (size_t t = 1; t + 1 < outputs.count; t++) visit(t, true);
  if (outputs.count > 1) visit(outputs.count - 1, false);
  UNROLLED for (size_t i = 0; i < BIASES; i++) {
    const Lanes divisor = most(count[i], one);
    features[4 * i] = count[i] / Lanes::of(float(outputs.count));
    features[4 * i + 1] = (total[i] / Lanes::of(outputs.slope) + count[i] * Lanes::of(biases[i])) / divisor;
    features[4 * i + 2] = placed[i] / divisor - one;
    features[4 * i + 3] = longest[i] + one;
  }
}

inline void poolRocket(const RocketOutputs& outputs, const float* biases, size_t count, const float* places,
                       Lanes* features) {
  size_t done = 0;
  if (places) {
    for (; done + 2 <= count; done += 2) poolFour<2>(outputs, biases + done, places, features + 4 * done);
    if (done < count) poolFour<1>(outputs, biases + done, places, features + 4 * done);
    return;
  }
  for (; done + 4 <= count; done += 4) poolShares<4>(outputs, biases + done, features + done);
  if (count - done == 3) poolShares<3>(outputs, biases + done, features + done);
  if (count - done == 2) poolShares<2>(outputs, biases + done, features + done);
  if (count - done == 1) poolShares<1>(outputs, biases + done, features + done);
}

inline void rocket(const Fields& job) {
  const Series series = job.series("series");
  const Span<RocketKernel> kernels = rocketKernelsIn(job, series);
  const std::vector<size_t> firsts = firstBiasesOf(kernels);
  const Span<float> biases = job.array<float>("biases", firsts.back());
  const Span<float> slopes = job.array<float>("slopes", kernels.size);
  const size_t statistics = job.count("statistics") == 1 ? 1 : 4;
  const Matrix<float> into = job.features("into", series.count, statistics * firsts.back());
  const ptrdiff_t length = series.length;
  const size_t margin = marginFor(kernels);
  std::vector<float> places(statistics == 1 ? 0 : length);
  for (size_t t = 0; t < places.size(); t++) places[t] = float(t + 1);

  forOctets(series.count, kernels.size, [&](size_t first, size_t from, size_t to) {
    Octet octet(series, first, margin);
    std::vector<Lanes> ninefold(length), outputs(length), features;
    ptrdiff_t summed = -1;
    for (size_t index = from; index < to; index++) {
      const RocketKernel& own = kernels[index];
      const Lanes* x = octet.sumOf(own.channels, own.channelCount);
      const ptrdiff_t d = own.dilation;
      // With one channel, all the kernels of a dilation share the sum of their nine taps.
      if (series.channels > 1 || summed != d) {
        const ptrdiff_t skipped = series.channels > 1 ? own.margin : 0;
        for (const Lanes *at = x + skipped, *end = x + length - skipped; at < end; at++) {
          ninefold[at - x] = (at[-4 * d] + at[-3 * d] + at[-2 * d]) + (at[-d] + at[0] + at[d]) +
                             (at[2 * d] + at[3 * d] + at[4 * d]);
        }
        summed = d;
      }
      const Lanes *a = x + (own.taps[0] - 4) * d, *b = x + (own.taps[1] - 4) * d, *c = x + (own.taps[2] - 4) * d;
      const Lanes three = Lanes::of(3), slope = Lanes::of(slopes[index]);
      const Lanes* all = ninefold.data();
      Lanes* output = outputs.data();
      for (ptrdiff_t t = own.margin, end = length - own.margin; t < end; t++) {
        output[t] = ((a[t] + b[t] + c[t]) * three - all[t]) * slope;
      }
      features.resize(statistics * own.biases);
      poolRocket({output + own.margin, size_t(length - 2 * own.margin), slopes[index]}, &biases[firsts[index]],
                 own.biases, statistics == 1 ? nullptr : places.data(), features.data());
      for (size_t at = 0; at < features.size(); at++) octet.write(into, statistics * firsts[index] + at, features[at]);
    }
  });
}
