// Products of values, [rows, places, channels], with matrices. Each link adds one place, times one matrix, to another.

/** Those of one matrix follow each other. */
struct Link {
  int32_t from;
  int32_t to;
  int32_t matrix;
};

struct Links {
  const Link* all;
  /** Where each matrix's links start, and then where the last one's end. */
  std::vector<Size> starts;

  Links(const Input<int32_t>& given, Size matrices)
      : all(reinterpret_cast<const Link*>(given.values)), starts(matrices + 1) {
    for (Size link = 0; link < given.shape[0]; link++) starts[all[link].matrix + 1]++;
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
  }
};

/** Going back, the links are followed from their ends, and the matrices are transposed. */
template <bool IS_BACK> void products(Call& call) {
  const auto x = call.input(), weights = call.input();
  const Size matrices = weights.shape[0], weightStride = weights.shape[2];
  const Links links(call.input<int32_t>(), matrices);
  const Size places = call.input<int32_t>().values[0];
  const Size rows = x.shape[0], depth = x.shape[2], columns = weights.shape[IS_BACK ? 1 : 2];
  const Size xStride = x.shape[1] * depth, yStride = places * columns;
  float* y = call.output({rows, places, columns});

  std::vector<Size> firstLinks(places, -1);
  const Size count = links.starts.back();
  for (Size link = count - 1; link >= 0; link--) firstLinks[IS_BACK ? links.all[link].from : links.all[link].to] = link;
  const Size unreached = std::count(firstLinks.begin(), firstLinks.end(), -1);
  if (unreached > 0) std::fill_n(y, rows * yStride, 0);
  // Matrices can be shared out only if no two add to the same place.
  const Size groups = places - unreached == count ? matrices : 1;
  const Size panels = piecesOf(columns, PANEL);
  // Each share of the rows packs the panels again, so there are only as many as keep the threads busy.
  const Size share = std::clamp<Size>(piecesOf(rows, piecesOf(threadCount(), groups * panels)), 12, 256);
  const Size shares = piecesOf(rows, share);

  inParallel(groups * shares * panels, [&](Size task) {
    const Size column = task % panels * PANEL, row = task / panels % shares * share, group = task / panels / shares;
    const Size width = std::min(PANEL, columns - column);
    float* panel = scratch(DEPTH * PANEL);
    for (Size matrix = group; matrix < matrices; matrix += groups) {
      if (links.starts[matrix] == links.starts[matrix + 1]) continue;
      const float* own = weights.values + matrix * depth * columns;
      for (Size k = 0; k < depth; k += DEPTH) {
        const Size part = std::min(DEPTH, depth - k);
        const Size corner = IS_BACK ? column * weightStride + k : k * weightStride + column;
        pack<IS_BACK>(own + corner, weightStride, part, width, panel);
        for (Size link = links.starts[matrix]; link < links.starts[matrix + 1]; link++) {
          const Size from = IS_BACK ? links.all[link].to : links.all[link].from;
          const Size to = IS_BACK ? links.all[link].from : links.all[link].to;
          const float* a = x.values + row * xStride + from * depth + k;
          float* c = y + row * yStride + to * columns + column;
          const bool adds = k > 0 || firstLinks[to] != link;
          multiply({a, xStride, 1, panel, PANEL, c, yStride, part, adds}, std::min(share, rows - row), width);
        }
      }
    }
  });
}

/** The gradient of the matrices. */
inline void productsOfWeights(Call& call) {
  const auto x = call.input(), dy = call.input();
  const auto given = call.input<int32_t>();
  const Size matrices = call.input<int32_t>().values[0];
  const Links links(given, matrices);
  const Size rows = x.shape[0], channels = x.shape[2], columns = dy.shape[2];
  float* result = call.output({matrices, channels, columns});

  constexpr Size SIDE = 128;
  // A little longer than a power of two, so that its rows do not crowd each other out of the cache.
  constexpr Size STRIDE = SIDE + 16;
  const Size down = piecesOf(channels, SIDE), across = piecesOf(columns, SIDE);
  inParallel(matrices * down * across, [&](Size task) {
    const Size column = task % across * SIDE, channel = task / across % down * SIDE, matrix = task / across / down;
    const Size height = std::min(SIDE, channels - channel), width = std::min(SIDE, columns - column);
    float* left = scratch(DEPTH * (STRIDE + SIDE));
    float* panels = left + DEPTH * STRIDE;
    float* c = result + (matrix * channels + channel) * columns + column;
    // What comes soon is in later rows if a row has few links, and otherwise at later places.
    constexpr Size AHEAD = 16;
    const bool hasFewLinks = links.starts[matrix + 1] - links.starts[matrix] <= AHEAD;
    Size depth = 0;
    bool adds = false;
    const auto flush = [&] {
      for (Size at = 0; at < width; at += PANEL) {
        multiply({left, 1, STRIDE, panels + at * DEPTH, PANEL, c + at, columns, depth, adds}, height,
                 std::min(PANEL, width - at));
      }
      depth = 0;
      adds = true;
    };
    for (Size row = 0; row < rows; row++) {
      for (Size link = links.starts[matrix]; link < links.starts[matrix + 1]; link++) {
        if (depth == DEPTH) flush();
        const float* values = x.values + (row * x.shape[1] + links.all[link].from) * channels + channel;
        const float* slopes = dy.values + (row * dy.shape[1] + links.all[link].to) * columns + column;
        fetchAhead(values + AHEAD * (hasFewLinks ? x.shape[1] : 1) * channels, height);
        fetchAhead(slopes + AHEAD * (hasFewLinks ? dy.shape[1] : 1) * columns, width);
        copy(values, left + depth * STRIDE, height);
        for (Size at = 0; at < width; at += PANEL) {
          copy(slopes + at, panels + at * DEPTH + depth * PANEL, std::min(PANEL, width - at));
        }
        depth++;
      }
    }
    flush();
  });
}
