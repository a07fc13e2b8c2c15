// A tiled convolution that takes a few tiles at a time from the input to the output, so that their terms stay in the cache.

constexpr Size TILES_A_BLOCK = 36;

/** The terms of some tiles, as a matrix for each term. Tiles are counted through the whole batch. */
struct TileBlock {
  const Tiling& tiling;
  Size channels;
  Size rows;
  Size width = tiling.phases * channels;
  // Both are kept off powers of two, at which rows and terms would crowd each other out of the cache.
  Size stride = width + (width % 128 == 0 ? 16 : 0);
  Size termStride = (piecesOf(rows * stride, 16) | 1) * 16;
  float* values = nullptr;

  Size size() const { return tiling.terms * termStride + piecesOf(tiling.roomFor(channels), 16) * 16; }
  float* term(Size index) const { return values + index * termStride; }

  void cut(const float* images, Size start, Size count) const {
    for (Size row = 0; row < count; row++) {
      const Size sample = (start + row) / tiling.tiles, tile = (start + row) % tiling.tiles;
      const float* image = images + sample * tiling.area * channels;
      for (Size first = 0; first < channels; first += CHANNELS_AT_ONCE) {
        tiling.cut(image, channels, first, tile, values + row * stride, termStride, term(tiling.terms));
      }
    }
  }

  /** One term's share of about the part of the images that these tiles cover. */
  void fetch(const float* images, Size start, Size count, Size term) const {
    const Size ofTile = tiling.area * channels / tiling.tiles, share = piecesOf(count * ofTile, tiling.terms);
    fetchAhead(images + start * ofTile + term * share, share);
  }

  template <bool ADDS> void join(float* images, Size start, Size count) const {
    for (Size row = 0; row < count; row++) {
      const Size sample = (start + row) / tiling.tiles, tile = (start + row) % tiling.tiles;
      float* image = images + sample * tiling.area * channels;
      if (ADDS && tile == 0) std::fill_n(image, tiling.area * channels, 0);
      for (Size first = 0; first < channels; first += CHANNELS_AT_ONCE) {
        tiling.join<ADDS>(image, channels, first, tile, values + row * stride, termStride, term(tiling.terms));
      }
    }
  }
};

inline void giveRoom(TileBlock& first, TileBlock& second) {
  first.values = scratch(first.size() + second.size());
  second.values = first.values + first.size();
}

/** Of equal blocks with at most `most` tiles. */
inline Size evenShare(Size tiles, Size most) { return piecesOf(tiles, piecesOf(tiles, most)); }

/** Going back, the caller swaps the tilings, and the weights are transposed here. */
template <bool IS_BACK> void tiledConv(Call& call) {
  const auto x = call.input(), weights = call.input();
  const Tiling from(call), to(call);
  const Size batch = x.shape[0], depth = weights.shape[IS_BACK ? 2 : 1], columns = weights.shape[IS_BACK ? 1 : 2];
  const Size filters = columns / to.phases, packedSize = Packed::roomFor(depth, columns);
  float* y = call.output({batch, to.area, filters});
  float* panels = call.output({from.terms, packedSize});
  const auto packed = [&](Size term) { return Packed{panels + term * packedSize, depth, columns}; };
  inParallel(from.terms, [&](Size term) { packed(term).template fill<IS_BACK>(weights.values + term * depth * columns); });

  // Going back, a task has whole samples, since a sample's tiles add to the same places.
  const Size tiles = batch * from.tiles;
  const Size samples = std::max<Size>(1, std::min<Size>(TILES_A_BLOCK / from.tiles, batch / threadCount()));
  const Size share = IS_BACK ? samples * from.tiles : std::min(TILES_A_BLOCK, piecesOf(tiles, threadCount()));
  const Size rows = evenShare(share, TILES_A_BLOCK);
  inParallel(piecesOf(tiles, share), [&](Size task) {
    TileBlock inputs{from, x.shape[2], rows}, outputs{to, filters, rows};
    giveRoom(inputs, outputs);
    const Size end = std::min(tiles, (task + 1) * share);
    for (Size start = task * share; start < end; start += rows) {
      const Size count = std::min(rows, end - start);
      inputs.cut(x.values, start, count);
      for (Size term = 0; term < from.terms; term++) {
        inputs.fetch(x.values, start + count, rows, term);
        outputs.fetch(y, start, count, term);
        packed(term).times(inputs.term(term), inputs.stride, count, outputs.term(term), outputs.stride);
      }
      outputs.join<IS_BACK>(y, start, count);
    }
  });
}

/** Each thread sums over a fixed share of the tiles, and the shares are added in their order. */
inline void tiledConvOfWeights(Call& call) {
  const auto x = call.input(), dy = call.input();
  const Tiling from(call), to(call);
  const Size tiles = x.shape[0] * from.tiles, depth = from.phases * x.shape[2], filters = dy.shape[2];
  const Size share = std::max<Size>(TILES_A_BLOCK, piecesOf(tiles, threadCount()));
  const Size shares = piecesOf(tiles, share), rows = evenShare(share, TILES_A_BLOCK), size = depth * filters;
  float* result = call.output({from.terms, depth, filters});
  float* others = call.output({shares - 1, from.terms, size});
  inParallel(shares, [&](Size task) {
    TileBlock inputs{from, x.shape[2], rows}, slopes{to, filters, rows};
    giveRoom(inputs, slopes);
    float* sums = task == 0 ? result : others + (task - 1) * from.terms * size;
    const Size end = std::min(tiles, (task + 1) * share);
    for (Size start = task * share; start < end; start += rows) {
      const Size count = std::min(rows, end - start);
      inputs.cut(x.values, start, count);
      slopes.cut(dy.values, start, count);
      for (Size term = 0; term < from.terms; term++) {
        inputs.fetch(x.values, start + count, rows, term);
        slopes.fetch(dy.values, start + count, rows, term);
        const float *a = inputs.term(term), *b = slopes.term(term);
        const bool adds = start > task * share;
        multiply({a, 1, inputs.stride, b, slopes.stride, sums + term * size, filters, count, adds}, depth, filters);
      }
    }
  });
  inParallel(shares > 1 ? from.terms : 0, [&](Size term) {
    for (Size other = 0; other < shares - 1; other++) {
      addTo(others + (other * from.terms + term) * size, result + term * size, size);
    }
  });
}
