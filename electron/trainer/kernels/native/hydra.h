// Hydra's competing kernels. reference/hydra.ts is the plain form.
#pragma once
#include <cmath>

#include "series.h"

constexpr size_t RIVALS = 8;
constexpr size_t HYDRA_TAPS = 9;
/** Outputs are made for so many steps at a time, which fit in the first cache. */
constexpr size_t HYDRA_STEPS = 48;

using RivalOutputs = Lanes[HYDRA_STEPS][RIVALS];

/** Three steps of four kernels at once, whose twelve sums stay in registers. Reads up to two steps past `steps`. */
inline void convolveRivals(const Lanes* x, ptrdiff_t dilation, const float* weights, size_t steps,
                           RivalOutputs& outputs) {
  for (size_t t = 0; t < steps; t += 3) {
    for (size_t first = 0; first < RIVALS; first += 4) {
      Lanes sums[3][4];
      UNROLLED for (size_t step = 0; step < 3; step++) {
        UNROLLED for (size_t rival = 0; rival < 4; rival++) sums[step][rival] = Lanes::of(0);
      }
      const Lanes* at = x + t - 4 * dilation;
      const float* weight = weights + first * HYDRA_TAPS;
#pragma GCC unroll 1
      for (size_t tap = 0; tap < HYDRA_TAPS; tap++, at += dilation, weight++) {
        UNROLLED for (size_t rival = 0; rival < 4; rival++) {
          const Lanes own = Lanes::of(weight[rival * HYDRA_TAPS]);
          UNROLLED for (size_t step = 0; step < 3; step++) {
            sums[step][rival] = multiplyAdd(own, at[step], sums[step][rival]);
          }
        }
      }
      UNROLLED for (size_t step = 0; step < 3; step++) {
        UNROLLED for (size_t rival = 0; rival < 4; rival++) outputs[t + step][first + rival] = sums[step][rival];
      }
    }
  }
}

/** Outputs are in units of the ramp's width: a kernel wins wholly at the extreme, and not at all 1 away from it. */
template <bool IS_LARGEST> void countWins(const RivalOutputs& outputs, size_t steps, Lanes* counts) {
  const Lanes zero = opaque(0), one = opaque(1);
  const auto better = [](Lanes a, Lanes b) { return IS_LARGEST ? most(a, b) : least(a, b); };
  Lanes sums[RIVALS];
  UNROLLED for (size_t rival = 0; rival < RIVALS; rival++) sums[rival] = zero;
  for (size_t t = 0; t < steps; t++) {
    const Lanes* y = outputs[t];
    const Lanes best = better(better(better(y[0], y[1]), better(y[2], y[3])), better(better(y[4], y[5]), better(y[6], y[7])));
    const Lanes edge = IS_LARGEST ? best - one : best + one;
    UNROLLED for (size_t rival = 0; rival < RIVALS; rival++) {
      const Lanes share = most(IS_LARGEST ? y[rival] - edge : edge - y[rival], zero);
      sums[rival] = multiplyAdd(share, IS_LARGEST ? best : one, sums[rival]);
    }
  }
  UNROLLED for (size_t rival = 0; rival < RIVALS; rival++) counts[rival] = counts[rival] + sums[rival];
}

/** The square root, which below the knee falls to 0 in a straight line. */
inline Lanes rootOf(Lanes counts, float knee) {
  for (size_t lane = 0; lane < LANES; lane++) {
    const float count = std::max(counts[lane], 0.f);
    counts.set(lane, count / std::sqrt(std::max(count, knee)));
  }
  return counts;
}

inline void hydra(const Fields& job) {
  const Series series = job.series("series");
  const size_t dilation = job.count("dilation");
  const size_t groups = job.count("groups");
  const Span<float> weights = job.array<float>("weights", groups * RIVALS * HYDRA_TAPS);
  const Span<int32_t> channels = job.indices("channels", groups, series.channels);
  const Matrix<float> into = job.features("into", series.count, 2 * groups * RIVALS);
  const float width = float(job.number("width"));
  const float knee = float(job.number("knee"));
  expect(groups > 0 && dilation <= series.length && (series.channels > 1 || channels.size == groups), "channels");
  const size_t perGroup = channels.size / groups;

  forOctets(series.count, groups, [&](size_t first, size_t from, size_t to) {
    Octet octet(series, first, 4 * dilation + 2);
    RivalOutputs outputs;
    for (size_t group = from; group < to; group++) {
      const Lanes* x = octet.sumOf(&channels[group * perGroup], perGroup);
      float scaled[RIVALS * HYDRA_TAPS];
      for (size_t at = 0; at < RIVALS * HYDRA_TAPS; at++) scaled[at] = weights[group * RIVALS * HYDRA_TAPS + at] / width;
      Lanes largest[RIVALS], smallest[RIVALS];
      for (size_t rival = 0; rival < RIVALS; rival++) largest[rival] = smallest[rival] = Lanes::of(0);
      for (size_t t = 0; t < series.length; t += HYDRA_STEPS) {
        const size_t steps = std::min(HYDRA_STEPS, series.length - t);
        convolveRivals(x + t, ptrdiff_t(dilation), scaled, steps, outputs);
        countWins<true>(outputs, steps, largest);
        countWins<false>(outputs, steps, smallest);
      }
      for (size_t rival = 0; rival < RIVALS; rival++) {
        octet.write(into, group * RIVALS + rival, rootOf(largest[rival] * Lanes::of(width), knee));
        octet.write(into, (groups + group) * RIVALS + rival, rootOf(smallest[rival], 1));
      }
    }
  });
}
