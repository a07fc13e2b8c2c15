// Extremely randomised trees, which try sixteen features in each pass over a node. reference/trees.ts is the plain form.
#pragma once
#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "fields.h"
#include "lanes.h"
#include "pool.h"

constexpr size_t BUNDLE = 16;
using Bundle = Pack<float, BUNDLE>;

INLINE uint32_t scramble(uint32_t bits) {
  bits = (bits ^ (bits >> 16)) * 0x85ebca6bu;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35u;
  return bits ^ (bits >> 16);
}

struct TreeNode {
  /** −1 for a leaf. The right child follows the left. */
  int32_t feature, left;
  /** Its samples' places in the tree's order. */
  int32_t start, end;
};

struct TreeCut {
  float threshold, range;
};

struct TreeData {
  /** [bundles, samples, 16]. */
  const float* features;
  const float* floors;
  size_t samples, bundles, draws, fewest;
  /** One or the other. */
  const int32_t* classes;
  const float* targets;
  size_t outputs;
  /** n ln n for each count. */
  std::vector<float> entropies;
};

class TreeGrower {
 public:
  TreeGrower(const TreeData& data, uint32_t seed, int32_t* order)
      : data(data), seed(seed), order(order), bundles(data.bundles), sides(data.classes ? 0 : data.samples) {
    std::iota(bundles.begin(), bundles.end(), 0);
  }

  /** Level by level. Returns the count of nodes. */
  size_t grow(size_t samples, TreeNode* nodes, TreeCut* cuts) {
    size_t count = 1;
    nodes[0] = {-1, 0, 0, int32_t(samples)};
    for (size_t index = 0; index < count; index++) {
      TreeNode& node = nodes[index];
      rows = order + node.start;
      size = size_t(node.end - node.start);
      if (size < data.fewest || isPure()) continue;
      const Split split = search(scramble(seed + 0x9e3779b9u * uint32_t(index + 1)));
      if (split.feature < 0) continue;
      const int32_t middle = node.start + divide(split);
      if (middle == node.start || middle == node.end) continue;
      node.feature = split.feature;
      node.left = int32_t(count);
      cuts[index] = split.cut;
      nodes[count++] = {-1, 0, node.start, middle};
      nodes[count++] = {-1, 0, middle, node.end};
    }
    return count;
  }

 private:
  struct Split {
    int32_t feature = -1;
    float cost = INFINITY;
    TreeCut cut{};
  };

  /** Also notes what the costs need: where each class ends, or the targets less their means. */
  bool isPure() {
    if (data.classes) {
      ends.clear();
      for (size_t at = 1; at <= size; at++) {
        if (at == size || data.classes[rows[at]] != data.classes[rows[at - 1]]) ends.push_back(at);
      }
      return ends.size() <= 1;
    }
    centred.clear();
    for (size_t output = 0; output < data.outputs; output++) {
      const auto targetAt = [&](size_t at) { return data.targets[rows[at] * data.outputs + output]; };
      double total = 0;
      bool varies = false;
      for (size_t at = 0; at < size; at++) {
        total += targetAt(at);
        varies |= targetAt(at) != targetAt(0);
      }
      for (size_t at = 0; varies && at < size; at++) centred.push_back(float(targetAt(at) - total / double(size)));
    }
    return centred.empty();
  }

  /** Draws on beyond its share while nothing varies. */
  Split search(uint32_t key) {
    Split best;
    size_t drawn = 0;
    const auto draw = [&] {
      const size_t other = drawn + ((uint64_t(scramble(key + uint32_t(drawn))) * (data.bundles - drawn)) >> 32);
      std::swap(bundles[drawn++], bundles[other]);
    };
    while (drawn < data.draws) draw();
    for (size_t index = 0; index < drawn; index++) {
      const float* ahead = valuesOf(bundles[std::min(index + 2, drawn - 1)]);
      consider(bundles[index], scramble(~key + uint32_t(index)), ahead, best);
      if (index + 1 == drawn && best.feature < 0 && drawn < data.bundles) draw();
    }
    return best;
  }

  const float* valuesOf(size_t bundle) const { return data.features + bundle * data.samples * BUNDLE; }

  /** `ahead` is a later bundle, which is fetched from memory meanwhile. */
  void consider(size_t bundle, uint32_t key, const float* ahead, Split& best) {
    const float* values = valuesOf(bundle);
    Bundle low = Bundle::load(values + rows[0] * BUNDLE), high = low;
    for (size_t at = 0; at < size; at++) {
#if defined(__GNUC__)
      __builtin_prefetch(ahead + rows[at] * BUNDLE, 0, 2);
#endif
      const Bundle own = Bundle::load(values + rows[at] * BUNDLE);
      low = least(low, own);
      high = most(high, own);
    }
    float shares[BUNDLE];
    for (uint32_t lane = 0; lane < BUNDLE; lane++) shares[lane] = float(int32_t(scramble(key + lane) >> 8)) * 0x1p-24f;
    const Bundle ranges = high - low;
    const Bundle thresholds = low + Bundle::load(shares) * ranges;
    const Bundle costs = data.classes ? entropyAfter(values, thresholds) : varianceAfter(values, thresholds);
    const Bundle isNoBetter = whereAtMost(Bundle::of(best.cost), costs, Bundle::of(1));
    const Bundle ones = Bundle::of(1);
    if (std::memcmp(&isNoBetter, &ones, sizeof ones) == 0) return;
    for (size_t lane = 0; lane < BUNDLE; lane++) {
      const size_t feature = bundle * BUNDLE + lane;
      if (costs[lane] < best.cost && ranges[lane] > data.floors[feature] && thresholds[lane] < high[lane]) {
        best = {int32_t(feature), costs[lane], {thresholds[lane], ranges[lane]}};
      }
    }
  }

  /** For each lane, l ln l + r ln r, where l are on the left of `all` and r on the right. */
  INLINE Bundle entropiesOf(const Bundle& left, size_t all) const {
    float counts[BUNDLE], found[BUNDLE];
    left.store(counts);
    const float* table = data.entropies.data();
    for (size_t lane = 0; lane < BUNDLE; lane++) {
      const int32_t count = int32_t(counts[lane]);
      found[lane] = table[count] + table[int32_t(all) - count];
    }
    return Bundle::load(found);
  }

  INLINE Bundle entropyAfter(const float* values, const Bundle& thresholds) const {
    const Bundle one = Bundle::of(1);
    Bundle left = Bundle::of(0), cost = left;
    size_t at = 0;
    for (const size_t end : ends) {
      const size_t all = end - at;
      Bundle own = Bundle::of(0);
      for (; at < end; at++) own = own + whereAtMost(Bundle::load(values + rows[at] * BUNDLE), thresholds, one);
      left = left + own;
      if (all > 1) cost = cost - entropiesOf(own, all);
    }
    return cost + entropiesOf(left, size);
  }

  /** Less the node's own. With centred targets, the right side's sum is minus the left's. */
  INLINE Bundle varianceAfter(const float* values, const Bundle& thresholds) {
    const Bundle one = Bundle::of(1), zero = Bundle::of(0);
    Bundle left = zero, squares = zero;
    for (size_t at = 0; at < size; at++) {
      sides[at] = whereAtMost(Bundle::load(values + rows[at] * BUNDLE), thresholds, one);
      left = left + sides[at];
    }
    for (const float* targets = centred.data(); targets < centred.data() + centred.size(); targets += size) {
      Bundle total = zero;
      for (size_t at = 0; at < size; at++) total = total + sides[at] * Bundle::of(targets[at]);
      squares = squares + total * total;
    }
    return zero - squares / most(left * (Bundle::of(float(size)) - left), one);
  }

  /** Keeps the order on each side, and so the classes together. Returns how many go left. */
  int32_t divide(const Split& split) {
    const float* values = valuesOf(split.feature / BUNDLE) + split.feature % BUNDLE;
    int32_t left = 0;
    right.clear();
    for (size_t at = 0; at < size; at++) {
      if (values[rows[at] * BUNDLE] <= split.cut.threshold) rows[left++] = rows[at];
      else right.push_back(rows[at]);
    }
    std::copy(right.begin(), right.end(), rows + left);
    return left;
  }

  const TreeData& data;
  const uint32_t seed;
  int32_t* const order;
  std::vector<uint32_t> bundles;
  std::vector<Bundle> sides;
  /** Of the node at hand. */
  int32_t* rows = nullptr;
  size_t size = 0;
  std::vector<size_t> ends;
  std::vector<float> centred;
  std::vector<int32_t> right;
};

inline void growTrees(const Fields& job) {
  TreeData data{};
  data.samples = job.count("samples");
  const Span<float> floors = job.array<float>("floors", BUNDLE);
  data.floors = floors.values;
  data.bundles = floors.size / BUNDLE;
  data.features = job.array<float>("features", data.samples * data.bundles * BUNDLE).values;
  data.draws = std::min(data.bundles, std::max<size_t>(1, job.count("draws")));
  data.fewest = std::max<size_t>(2, job.count("fewest"));
  data.outputs = job.count("outputs");
  if (job.has("classes")) data.classes = job.array<int32_t>("classes", data.samples).values;
  else data.targets = job.array<float>("targets", data.samples * data.outputs).values;
  for (size_t count = 0; count <= data.samples; count++) {
    data.entropies.push_back(count > 0 ? float(double(count) * std::log(double(count))) : 0.f);
  }

  const Span<int32_t> seeds = job.array<int32_t>("seeds");
  const size_t room = 2 * data.samples;
  expect(room > 0, "samples");
  const Span<int32_t> sizes = job.indices("sizes", seeds.size, data.samples + 1);
  const Span<int32_t> orders = job.indices("orders", seeds.size * data.samples, data.samples);
  const Span<int32_t> counts = job.array<int32_t>("counts", seeds.size);
  TreeNode* const nodes = reinterpret_cast<TreeNode*>(job.array<int32_t>("nodes", 4 * room * seeds.size).values);
  TreeCut* const cuts = reinterpret_cast<TreeCut*>(job.array<float>("cuts", 2 * room * seeds.size).values);
  inParallel(seeds.size, [&](size_t tree) {
    TreeGrower grower(data, uint32_t(seeds[tree]), &orders[tree * data.samples]);
    counts[tree] = int32_t(grower.grow(sizes[tree], nodes + tree * room, cuts + tree * room));
  });
}
