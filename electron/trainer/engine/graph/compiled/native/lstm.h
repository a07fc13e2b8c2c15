// The part of an LSTM layer that goes step by step. Values are [batch, steps, width], with the gates in the order i, f, c,
// o. Each thread takes some samples through all their steps, and so never waits for another.

/** eˣ − 1, which keeps its digits near 0. A NaN stays one. */
INLINE Vector expMinusOne(Vector x) {
  x = x > 80 ? spread(80) : x < -80 ? spread(-80) : x;
  // Adding 1.5 × 2²³ rounds to a whole number, and leaves it in the lowest bits.
  const Vector rounder = spread(12582912);
  const Vector shifted = fused(x, spread(1.44269504f), rounder);
  const Vector twos = shifted - rounder;
  // The logarithm of 2 is in two parts, of which the first multiplies exactly.
  const Vector rest = fused(twos, spread(2.12194440e-4f), fused(twos, spread(-0.693359375f), x));
  constexpr float TAYLOR[] = {1.f / 720, 1.f / 120, 1.f / 24, 1.f / 6, 1.f / 2, 1};
  Vector series = spread(1.f / 5040);
  UNROLLED for (Size i = 0; i < 6; i++) series = fused(series, rest, spread(TAYLOR[i]));
  const Vector power = Vector((Integers(shifted) - Integers(rounder) + 127) << 23);
  return fused(power, series * rest, power - 1);
}

INLINE Vector sigmoidOf(Vector x) { return 1 / (2 + expMinusOne(-x)); }

INLINE Vector tanhOf(Vector x) {
  const Vector grown = expMinusOne(x + x);
  return grown / (grown + 2);
}

inline Size samplesATask(Size batch) { return std::clamp<Size>(piecesOf(batch, threadCount()), 1, 48); }

inline void lstm(Call& call) {
  const auto driven = call.input(), kernel = call.input(), bias = call.input();
  const Size batch = driven.shape[0], steps = driven.shape[1], width = driven.shape[2], units = width / 4;
  float* states = call.output({batch, steps, units});
  float* gates = call.output({batch, steps, width});
  float* cells = call.output({batch, steps, units});
  const Size share = samplesATask(batch), packed = Packed::roomFor(units, width);
  inParallel(piecesOf(batch, share), [&](Size task) {
    const Size rows = std::min(share, batch - task * share);
    const Packed weights{scratch(packed + rows * (width + units)), units, width};
    weights.fill<false>(kernel.values);
    float* sums = weights.panels + packed;
    float* latest = sums + rows * width;
    clear(sums, rows * width);
    for (Size step = 0; step < steps; step++) {
      if (step > 0) weights.times(latest, units, rows, sums, width);
      for (Size row = 0; row < rows; row++) {
        const Size place = (task * share + row) * steps + step;
        eachVector(units, [&](Size unit, Size n) {
          Vector gate[4];
          UNROLLED for (Size index = 0; index < 4; index++) {
            const Size at = index * units + unit;
            const Vector given = load(driven.values + place * width + at, n) + load(bias.values + at, n);
            const Vector sum = given + load(sums + row * width + at, n);
            gate[index] = index == 2 ? tanhOf(sum) : sigmoidOf(sum);
            store(gates + place * width + at, gate[index], n);
          }
          const Size at = place * units + unit;
          const Vector cell = fused(gate[1], step > 0 ? load(cells + at - units, n) : Vector{}, gate[0] * gate[2]);
          const Vector state = gate[3] * tanhOf(cell);
          store(cells + at, cell, n);
          store(states + at, state, n);
          store(latest + row * units + unit, state, n);
        });
      }
    }
  });
}

/** The bias's gradient is for each sample. */
inline void lstmBack(Call& call) {
  const auto dy = call.input(), kernel = call.input(), gates = call.input(), cells = call.input();
  const Size batch = gates.shape[0], steps = gates.shape[1], width = gates.shape[2], units = width / 4;
  float* ofDriven = call.output({batch, steps, width});
  float* ofBias = call.output({batch, width});
  const Size share = samplesATask(batch), packed = Packed::roomFor(width, units);
  inParallel(piecesOf(batch, share), [&](Size task) {
    const Size rows = std::min(share, batch - task * share);
    const Packed weights{scratch(packed + rows * (width + 2 * units)), width, units};
    weights.fill<true>(kernel.values);
    float* latest = weights.panels + packed;
    float* ofStates = latest + rows * width;
    float* ofCells = ofStates + rows * units;
    clear(ofStates, 2 * rows * units);
    clear(ofBias + task * share * width, rows * width);
    for (Size step = steps - 1; step >= 0; step--) {
      for (Size row = 0; row < rows; row++) {
        const Size sample = task * share + row, place = sample * steps + step;
        float* slopes = latest + row * width;
        eachVector(units, [&](Size unit, Size n) {
          const float* own = gates.values + place * width + unit;
          const Vector i = load(own, n), f = load(own + units, n);
          const Vector c = load(own + 2 * units, n), o = load(own + 3 * units, n);
          const Size at = place * units + unit, kept = row * units + unit;
          const Vector before = step > 0 ? load(cells.values + at - units, n) : Vector{};
          const Vector squashed = tanhOf(load(cells.values + at, n));
          const Vector ofState = load(dy.values + at, n) + load(ofStates + kept, n);
          const Vector ofCell = fused(ofState * o, 1 - squashed * squashed, load(ofCells + kept, n));
          store(ofCells + kept, ofCell * f, n);
          store(slopes + unit, ofCell * c * i * (1 - i), n);
          store(slopes + units + unit, ofCell * before * f * (1 - f), n);
          store(slopes + 2 * units + unit, ofCell * i * (1 - c * c), n);
          store(slopes + 3 * units + unit, ofState * squashed * o * (1 - o), n);
        });
        copy(slopes, ofDriven + place * width, width);
        addTo(slopes, ofBias + sample * width, width);
      }
      if (step > 0) weights.times(latest, width, rows, ofStates, units);
    }
  });
}
