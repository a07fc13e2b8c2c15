// Between images, [batch, area, channels], and their transformed tiles, [batch × tiles, terms, phases × channels], in one
// pass over each. A tile is transformed along its rows and then down its columns.

constexpr Size CHANNELS_AT_ONCE = 128;

struct Tiling {
  /** [tiles, places, phases]: where in the image each is, or less than 0 for outside it. */
  Input<int32_t> positions;
  /** [terms, places] for each axis. */
  Input<float> down;
  Input<float> along;
  Size area;
  Size tiles = positions.shape[0];
  Size places = positions.shape[1];
  Size phases = positions.shape[2];
  Size terms = down.shape[0] * along.shape[0];

  explicit Tiling(Call& call)
      : positions(call.input<int32_t>()), down(call.input()), along(call.input()), area(call.input<int32_t>().values[0]) {}

  /** The phases of few channels are transformed side by side, to fill the vectors. */
  Size phasesTogether(Size channels) const { return channels <= CHANNELS_AT_ONCE ? phases : 1; }

  Size positionOf(Size tile, Size place, Size phase) const {
    return positions.values[(tile * places + place) * phases + phase];
  }

  /** For a tile's values, and then for those between the two axes. */
  Size roomFor(Size channels) const {
    const Size width = phasesTogether(channels) * std::min(channels, CHANNELS_AT_ONCE);
    return (places + down.shape[1] * along.shape[0]) * width;
  }

  /** Transforms one tile's channels from `first` on, as many as go at once. The stride is from one term to the next. */
  void cut(const float* image, Size channels, Size first, Size tile, float* to, Size stride, float* room) const {
    const Size together = phasesTogether(channels), count = std::min(CHANNELS_AT_ONCE, channels - first);
    for (Size phase = 0; phase < phases; phase += together) {
      float* own = room;
      for (Size place = 0; place < places; place++) {
        for (Size next = 0; next < together; next++, own += count) {
          const Size position = positionOf(tile, place, phase + next);
          position < 0 ? clear(own, count) : copy(image + position * channels + first, own, count);
        }
      }
      transform(room, together * count, to + phase * channels + first, stride);
    }
  }

  /** The transpose of `cut`, which adds to the image. */
  void join(float* image, Size channels, Size first, Size tile, const float* from, Size stride, float* room) const {
    const Size together = phasesTogether(channels), count = std::min(CHANNELS_AT_ONCE, channels - first);
    for (Size phase = 0; phase < phases; phase += together) {
      transformBack(from + phase * channels + first, stride, room, together * count);
      const float* own = room;
      for (Size place = 0; place < places; place++) {
        for (Size next = 0; next < together; next++, own += count) {
          const Size position = positionOf(tile, place, phase + next);
          if (position >= 0) addTo(own, image + position * channels + first, count);
        }
      }
    }
  }

  void transform(float* room, Size width, float* to, Size stride) const {
    const Size height = down.shape[1], length = along.shape[1], count = along.shape[0];
    if (down.count == 1) return multiply({along.values, length, 1, room, width, to, stride, length, false}, count, width);
    float* between = room + places * width;
    for (Size y = 0; y < height; y++) {
      const float* row = room + y * length * width;
      multiply({along.values, length, 1, row, width, between + y * count * width, width, length, false}, count, width);
    }
    for (Size term = 0; term < count; term++) {
      const float* column = between + term * width;
      multiply({down.values, height, 1, column, count * width, to + term * stride, count * stride, height, false},
               down.shape[0], width);
    }
  }

  /** By the transposes. */
  void transformBack(const float* from, Size stride, float* room, Size width) const {
    const Size height = down.shape[1], length = along.shape[1], count = along.shape[0];
    if (down.count == 1) return multiply({along.values, 1, length, from, stride, room, width, count, false}, length, width);
    float* between = room + places * width;
    for (Size term = 0; term < count; term++) {
      const float* column = from + term * stride;
      multiply({down.values, 1, height, column, count * stride, between + term * width, count * width, down.shape[0], false},
               height, width);
    }
    for (Size y = 0; y < height; y++) {
      const float* row = between + y * count * width;
      multiply({along.values, 1, length, row, width, room + y * length * width, width, count, false}, length, width);
    }
  }
};

inline void toTiles(Call& call) {
  const auto x = call.input();
  const Tiling t(call);
  const Size batch = x.shape[0], channels = x.shape[2], stride = t.phases * channels;
  const Size parts = piecesOf(channels, CHANNELS_AT_ONCE);
  float* y = call.output({batch * t.tiles, t.terms, stride});
  inParallel(batch * parts, [&](Size task) {
    const Size sample = task / parts, first = task % parts * CHANNELS_AT_ONCE;
    float* room = scratch(t.roomFor(channels));
    for (Size tile = 0; tile < t.tiles; tile++) {
      float* to = y + (sample * t.tiles + tile) * t.terms * stride;
      t.cut(x.values + sample * t.area * channels, channels, first, tile, to, stride, room);
    }
  });
}

/** Where tiles overlap, they are added up in their order. */
inline void fromTiles(Call& call) {
  const auto x = call.input();
  const Tiling t(call);
  const Size batch = x.shape[0] / t.tiles, stride = x.shape[2], channels = stride / t.phases;
  const Size parts = piecesOf(channels, CHANNELS_AT_ONCE);
  float* y = call.output({batch, t.area, channels});
  inParallel(batch * parts, [&](Size task) {
    const Size sample = task / parts, first = task % parts * CHANNELS_AT_ONCE;
    float* image = y + sample * t.area * channels;
    float* room = scratch(t.roomFor(channels));
    for (Size position = 0; position < t.area; position++) {
      clear(image + position * channels + first, std::min(CHANNELS_AT_ONCE, channels - first));
    }
    for (Size tile = 0; tile < t.tiles; tile++) {
      t.join(image, channels, first, tile, x.values + (sample * t.tiles + tile) * t.terms * stride, stride, room);
    }
  });
}
