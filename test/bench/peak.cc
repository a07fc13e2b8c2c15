// Prints the GFLOP/s of one core that does nothing but multiply and add in registers.
#include <chrono>
#include <cstdio>

#include "../../electron/trainer/kernels/native/lanes.h"

int main() {
  constexpr size_t CHAINS = 12, ROUNDS = 400'000'000;
  const Lanes factor = opaque(0.5f), term = opaque(1);
  Lanes sums[CHAINS];
  for (size_t chain = 0; chain < CHAINS; chain++) sums[chain] = opaque(float(chain));
  const auto start = std::chrono::steady_clock::now();
  for (size_t round = 0; round < ROUNDS; round++) {
    UNROLLED for (size_t chain = 0; chain < CHAINS; chain++) sums[chain] = multiplyAdd(sums[chain], factor, term);
  }
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  UNROLLED for (size_t chain = 1; chain < CHAINS; chain++) sums[0] = sums[0] + sums[chain];
  std::printf("%f %f\n", 2e-9 * LANES * CHAINS * ROUNDS / seconds.count(), double(sums[0][0]));
}
