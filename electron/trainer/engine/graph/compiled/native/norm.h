// Batch norm and group norm, with the shortcut and the ReLU that follow, in two passes each way. Values are [sets, rows,
// channels], and each group of channels in a set has its own statistics.

struct NormForm {
  int32_t groups;
  int32_t hasShortcut;
  int32_t hasRelu;
};

/** Cuts each set into blocks, and those into lines of whole rows, so that few channels still fill the vectors. */
struct Blocks {
  Size sets, rows, channels;
  Size line = channels * piecesOf(128, channels);
  Size size = line * std::max<Size>(16, 16384 / line);
  Size inSet = piecesOf(rows * channels, size);

  explicit Blocks(const Input<float>& x) : sets(x.shape[0]), rows(x.shape[1]), channels(x.shape[2]) {}

  Size lengthOf(Size block) const { return std::min(size, rows * channels - block % inSet * size); }

  /** Gives `work` each vector's place in the tensor, its place in the line, and its lanes. */
  template <class Work> void each(Size block, Work work) const {
    const Size start = block / inSet * rows * channels + block % inSet * size, end = start + lengthOf(block);
    for (Size first = start; first < end; first += line) {
      eachVector(std::min(line, end - first), [=](Size at, Size lanes) { work(first + at, at, lanes); });
    }
  }

  /** From [sets, channels] to [sets, line]. */
  std::vector<float> repeated(const float* values) const {
    std::vector<float> lines(sets * line);
    for (Size at = 0; at < sets * line; at += channels) copy(values + at / line * channels, &lines[at], channels);
    return lines;
  }

  /** From a line to its channels' sums. */
  void fold(const float* from, float* to) const {
    copy(from, to, channels);
    for (Size at = channels; at < line; at += channels) addTo(from + at, to, channels);
  }
};

/** Gives each of [sets, channels] the mean of its group. */
inline void averageGroups(std::vector<double>& values, Size inGroup) {
  for (auto group = values.begin(); group != values.end(); group += inGroup) {
    std::fill_n(group, inGroup, std::accumulate(group, group + inGroup, 0.0) / inGroup);
  }
}

/** A block's squares are taken about its own means, so that a large mean costs the variance no digits. */
inline void findMoments(const Blocks& b, const float* x, Size groups, float* means, float* variances) {
  const Size channels = b.channels, blocks = b.sets * b.inSet;
  std::vector<float> centres(blocks * channels), squares(blocks * channels);
  inParallel(blocks, [&](Size block) {
    float* sums = scratch(2 * b.line);
    float* centre = sums + b.line;
    float* own = &centres[block * channels];
    clear(sums, b.line);
    b.each(block, [=](Size i, Size at, Size n) { store(sums + at, load(sums + at, n) + load(x + i, n), n); });
    b.fold(sums, own);
    const Vector rows = spread(b.lengthOf(block) / channels);
    eachVector(channels, [&](Size at, Size n) { store(own + at, load(own + at, n) / rows, n); });
    for (Size at = 0; at < b.line; at += channels) copy(own, centre + at, channels);
    clear(sums, b.line);
    b.each(block, [=](Size i, Size at, Size n) {
      const Vector gap = load(x + i, n) - load(centre + at, n);
      store(sums + at, fused(gap, gap, load(sums + at, n)), n);
    });
    b.fold(sums, &squares[block * channels]);
  });

  std::vector<double> mean(b.sets * channels), variance(b.sets * channels);
  for (Size block = 0; block < blocks; block++) {
    const double share = double(b.lengthOf(block) / channels) / b.rows;
    const Size set = block / b.inSet * channels;
    for (Size c = 0; c < channels; c++) mean[set + c] += share * centres[block * channels + c];
  }
  averageGroups(mean, channels / groups);
  for (Size block = 0; block < blocks; block++) {
    const double rows = b.lengthOf(block) / channels, perRow = 1.0 / b.rows;
    const Size set = block / b.inSet * channels;
    for (Size c = 0; c < channels; c++) {
      const double gap = centres[block * channels + c] - mean[set + c];
      variance[set + c] += (squares[block * channels + c] + rows * gap * gap) * perRow;
    }
  }
  averageGroups(variance, channels / groups);
  std::copy(mean.begin(), mean.end(), means);
  std::copy(variance.begin(), variance.end(), variances);
}

inline void norm(Call& call) {
  const auto x = call.input(), scale = call.input(), offset = call.input(), shortcut = call.input();
  const float epsilon = call.input().values[0];
  const NormForm form = *reinterpret_cast<const NormForm*>(call.input<int32_t>().values);
  const Blocks b(x);
  float* y = call.output({b.sets, b.rows, b.channels});
  float* mean = call.output({b.sets, b.channels});
  float* variance = call.output({b.sets, b.channels});
  findMoments(b, x.values, form.groups, mean, variance);

  std::vector<float> slope(b.sets * b.channels), shift(slope.size());
  for (size_t at = 0; at < slope.size(); at++) {
    slope[at] = scale.values[at % b.channels] / std::sqrt(variance[at] + epsilon);
    shift[at] = offset.values[at % b.channels];
  }
  const auto means = b.repeated(mean), slopes = b.repeated(slope.data()), shifts = b.repeated(shift.data());
  inParallel(b.sets * b.inSet, [&](Size block) {
    const Size set = block / b.inSet * b.line;
    const float *centre = &means[set], *factor = &slopes[set], *term = &shifts[set];
    b.each(block, [=](Size i, Size at, Size n) {
      Vector value = fused(load(x.values + i, n) - load(centre + at, n), load(factor + at, n), load(term + at, n));
      if (form.hasShortcut) value += load(shortcut.values + i, n);
      store(y + i, form.hasRelu ? (value < 0 ? Vector{} : value) : value, n);
    });
  });
}

inline void normBack(Call& call) {
  const float* dy = call.input().values;
  const auto x = call.input(), y = call.input(), scale = call.input(), mean = call.input(), variance = call.input();
  const float epsilon = call.input().values[0];
  const NormForm form = *reinterpret_cast<const NormForm*>(call.input<int32_t>().values);
  const Blocks b(x);
  const Size channels = b.channels, blocks = b.sets * b.inSet, count = b.sets * channels;
  float* dx = call.output({b.sets, b.rows, channels});
  float* ofScale = call.output({channels});
  float* ofOffset = call.output({channels});
  float* ofShortcut = call.output({form.hasShortcut ? x.count : 0});
  // The gradient from before the ReLU, which the second pass reads in the place of both `dy` and `y`.
  float* passed = form.hasShortcut ? ofShortcut : dx;

  const auto means = b.repeated(mean.values);
  std::vector<float> plain(blocks * channels), weighted(blocks * channels);
  inParallel(blocks, [&](Size block) {
    const float* centre = &means[block / b.inSet * b.line];
    float* sums = scratch(2 * b.line);
    float* moments = sums + b.line;
    clear(sums, 2 * b.line);
    b.each(block, [=](Size i, Size at, Size n) {
      Vector slope = load(dy + i, n);
      if (form.hasRelu) slope = load(y.values + i, n) > 0 ? slope : Vector{};
      store(passed + i, slope, n);
      store(sums + at, load(sums + at, n) + slope, n);
      store(moments + at, fused(slope, load(x.values + i, n) - load(centre + at, n), load(moments + at, n)), n);
    });
    b.fold(sums, &plain[block * channels]);
    b.fold(moments, &weighted[block * channels]);
  });

  std::vector<double> sum(count), moment(count);
  for (Size block = 0; block < blocks; block++) {
    const Size set = block / b.inSet * channels;
    for (Size c = 0; c < channels; c++) {
      sum[set + c] += plain[block * channels + c];
      moment[set + c] += weighted[block * channels + c];
    }
  }
  clear(ofScale, channels);
  clear(ofOffset, channels);
  std::vector<float> slope(count);
  for (Size at = 0; at < count; at++) {
    const double inverse = 1 / std::sqrt(double(variance.values[at]) + epsilon);
    ofScale[at % channels] += moment[at] * inverse;
    ofOffset[at % channels] += sum[at];
    slope[at] = scale.values[at % channels] * inverse;
    sum[at] *= slope[at] / double(b.rows);
    moment[at] *= slope[at] * inverse * inverse / b.rows;
  }
  averageGroups(sum, channels / form.groups);
  averageGroups(moment, channels / form.groups);
  const auto slopes = b.repeated(slope.data());
  const auto shifts = b.repeated(std::vector<float>(sum.begin(), sum.end()).data());
  const auto tilts = b.repeated(std::vector<float>(moment.begin(), moment.end()).data());
  inParallel(blocks, [&](Size block) {
    const Size set = block / b.inSet * b.line;
    const float *centre = &means[set], *factor = &slopes[set], *term = &shifts[set], *tilt = &tilts[set];
    b.each(block, [=](Size i, Size at, Size n) {
      const Vector shared = fused(load(x.values + i, n) - load(centre + at, n), load(tilt + at, n), load(term + at, n));
      store(dx + i, fused(load(passed + i, n), load(factor + at, n), -shared), n);
    });
  });
}
