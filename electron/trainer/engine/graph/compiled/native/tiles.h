// Between images, [batch, area, channels], and their transformed tiles, [batch × tiles, terms, phases × channels], in one
// pass over each. A tile is transformed along its rows and then down its columns.

constexpr Size CHANNELS_AT_ONCE = 128;

/** From FROM x FROM vectors to TO x TO, by matrices of [TO, FROM] or by the transposes of [FROM, TO]. */
template <Size FROM, Size TO, bool IS_TURNED, class Read, class Write>
INLINE void transformSquare(const float* down, const float* along, Read read, Write write) {
  constexpr Size ROW = IS_TURNED ? 1 : FROM, COLUMN = IS_TURNED ? TO : 1;
  Vector between[FROM][TO];
  for (Size y = 0; y < FROM; y++) {
    Vector sums[TO] = {};
    UNROLLED for (Size x = 0; x < FROM; x++) {
      const Vector value = read(y * FROM + x);
      UNROLLED for (Size i = 0; i < TO; i++) sums[i] = fused(spread(along[i * ROW + x * COLUMN]), value, sums[i]);
    }
    UNROLLED for (Size i = 0; i < TO; i++) between[y][i] = sums[i];
  }
  for (Size y = 0; y < TO; y++) {
    Vector sums[TO] = {};
    UNROLLED for (Size k = 0; k < FROM; k++) {
      const Vector factor = spread(down[y * ROW + k * COLUMN]);
      UNROLLED for (Size x = 0; x < TO; x++) sums[x] = fused(factor, between[k][x], sums[x]);
    }
    UNROLLED for (Size x = 0; x < TO; x++) write(y * TO + x, sums[x]);
  }
}

/** An image is one plane. A volume's are all tiled alike, and a tile's phases then lie in neighbouring planes. */
struct Planes {
  int32_t count;
  int32_t area;
  /** Positions count from this many planes before the tile's own. */
  int32_t before;
};

struct Tiling {
  /** [tiles of a plane, places, phases]: where each is, or less than 0 for outside the plane. */
  Input<int32_t> positions;
  /** [terms, places] for each axis. */
  Input<float> down;
  Input<float> along;
  Planes planes;
  Size area = Size{planes.count} * planes.area;
  Size tiles = planes.count * positions.shape[0];
  Size places = positions.shape[1];
  Size phases = positions.shape[2];
  Size terms = down.shape[0] * along.shape[0];

  explicit Tiling(Call& call)
      : positions(call.input<int32_t>()), down(call.input()), along(call.input()),
        planes(*reinterpret_cast<const Planes*>(call.input<int32_t>().values)) {}

  /** The phases of few channels are transformed side by side, to fill the vectors. */
  Size phasesTogether(Size channels) const { return channels <= CHANNELS_AT_ONCE ? phases : 1; }

  /** Gives a function from a place and a phase to a position in the sample, or to less than 0 for outside it. */
  auto positionsOf(Size tile) const {
    const int32_t* own = positions.values + tile % positions.shape[0] * places * phases;
    const Size start = (tile / positions.shape[0] - planes.before) * planes.area;
    return [own, start, phases = phases, area = area](Size place, Size phase) -> Size {
      const Size position = own[place * phases + phase];
      return position < 0 || start + position >= area ? -1 : start + position;
    };
  }

  /** For a tile's values, and then for those between the two axes. */
  Size roomFor(Size channels) const {
    const Size width = phasesTogether(channels) * std::min(channels, CHANNELS_AT_ONCE);
    return (places + down.shape[1] * along.shape[0]) * width;
  }

  /** Transforms one tile's channels from `first` on, as many as go at once. The stride is from one term to the next. */
  void cut(const float* image, Size channels, Size first, Size tile, float* to, Size stride, float* room) const {
    if (isSquare(6, channels)) return cutSquare<6>(image, channels, first, tile, to, stride);
    if (isSquare(4, channels)) return cutSquare<4>(image, channels, first, tile, to, stride);
    const Size together = phasesTogether(channels), count = std::min(CHANNELS_AT_ONCE, channels - first);
    const auto positionOf = positionsOf(tile);
    for (Size phase = 0; phase < phases; phase += together) {
      float* own = room;
      for (Size place = 0; place < places; place++) {
        for (Size next = 0; next < together; next++, own += count) {
          const Size position = positionOf(place, phase + next);
          position < 0 ? clear(own, count) : copy(image + position * channels + first, own, count);
        }
      }
      transform(room, together * count, to + phase * channels + first, stride);
    }
  }

  /** The transpose of `cut`, which adds to the image or overwrites it. */
  template <bool ADDS>
  void join(float* image, Size channels, Size first, Size tile, const float* from, Size stride, float* room) const {
    if (isSquare(6, channels)) return joinSquare<6, ADDS>(image, channels, first, tile, from, stride);
    if (isSquare(4, channels)) return joinSquare<4, ADDS>(image, channels, first, tile, from, stride);
    const Size together = phasesTogether(channels), count = std::min(CHANNELS_AT_ONCE, channels - first);
    const auto positionOf = positionsOf(tile);
    for (Size phase = 0; phase < phases; phase += together) {
      transformBack(from + phase * channels + first, stride, room, together * count);
      const float* own = room;
      for (Size place = 0; place < places; place++) {
        for (Size next = 0; next < together; next++, own += count) {
          const Size position = positionOf(place, phase + next);
          if (position < 0) continue;
          float* to = image + position * channels + first;
          ADDS ? addTo(own, to, count) : copy(own, to, count);
        }
      }
    }
  }

  /** The usual tile for a kernel of 3 x 3 has 6 x 6 terms. Unrolled, it goes straight between the image and the terms. */
  bool isSquare(Size side, Size channels) const {
    return channels >= 8 && down.shape[0] == 6 && along.shape[0] == 6 && down.shape[1] == side && along.shape[1] == side;
  }

  template <Size SIDE>
  void cutSquare(const float* image, Size channels, Size first, Size tile, float* to, Size stride) const {
    const auto positionOf = positionsOf(tile);
    for (Size phase = 0; phase < phases; phase++) {
      eachVector(std::min(CHANNELS_AT_ONCE, channels - first), [=](Size at, Size lanes) {
        const float* own = image + first + at;
        float* terms = to + phase * channels + first + at;
        const auto read = [=](Size place) {
          const Size position = positionOf(place, phase);
          return position < 0 ? Vector{} : load(own + position * channels, lanes);
        };
        const auto write = [=](Size term, Vector value) { store(terms + term * stride, value, lanes); };
        transformSquare<SIDE, 6, false>(down.values, along.values, read, write);
      });
    }
  }

  template <Size SIDE, bool ADDS>
  void joinSquare(float* image, Size channels, Size first, Size tile, const float* from, Size stride) const {
    const auto positionOf = positionsOf(tile);
    for (Size phase = 0; phase < phases; phase++) {
      eachVector(std::min(CHANNELS_AT_ONCE, channels - first), [=](Size at, Size lanes) {
        const float* terms = from + phase * channels + first + at;
        const auto read = [=](Size term) { return load(terms + term * stride, lanes); };
        const auto write = [=](Size place, Vector value) {
          const Size position = positionOf(place, phase);
          if (position < 0) return;
          float* own = image + position * channels + first + at;
          store(own, ADDS ? load(own, lanes) + value : value, lanes);
        };
        transformSquare<6, SIDE, true>(down.values, along.values, read, write);
      });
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
      float* to = between + term * width;
      multiply({down.values, 1, height, column, count * stride, to, count * width, down.shape[0], false}, height, width);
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
      t.join<true>(image, channels, first, tile, x.values + (sample * t.tiles + tile) * t.terms * stride, stride, room);
    }
  });
}
