// Shares an op's tasks out over threads. A step is hundreds of short ops, so helpers wait awake for the next, and each
// starts on the same share of the tasks every time, whose values its cache still has from the op before.
#pragma once
#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <functional>
#include <memory>
#include <mutex>
#include <new>
#include <thread>

#include "call.h"

/** 0 if the variable is not set. */
inline int numberIn(const char* variable) { return getenv(variable) ? atoi(getenv(variable)) : 0; }

class Team {
 public:
  using Work = std::function<void(Size)>;

  /** Never destroyed, since its threads wait on it until the process ends. */
  static Team& shared() {
    static Team* team = new Team;
    return *team;
  }

  /** As many as the trainer was given, the caller included. */
  const Size threads = std::max(1, numberIn("OMP_NUM_THREADS"));

  /** If another op has the helpers, the caller does all the tasks. */
  void run(Size tasks, const Work& given) {
    const std::unique_lock<std::mutex> turn(inUse, std::try_to_lock);
    if (!turn || tasks <= 1 || threads == 1) {
      for (Size task = 0; task < tasks; task++) given(task);
      return;
    }
    // Helpers inherit the caller's way with denormal numbers.
    for (; helpers + 1 < threads; helpers++) std::thread(&Team::help, this, helpers + 1).detach();
    work = &given;
    left = tasks;
    for (Size own = 0; own < threads; own++) {
      shares[own].range = Range{int32_t(tasks * own / threads), int32_t(tasks * (own + 1) / threads)};
    }
    {
      const std::lock_guard<std::mutex> lock(mutex);
      jobs++;
    }
    posted.notify_all();
    take(0);
    while (left > 0) std::this_thread::yield();
    if (hasFailed.exchange(false)) throw std::bad_alloc();
  }

 private:
  struct alignas(8) Range {
    int32_t first;
    int32_t end;
  };
  struct alignas(64) Share {
    std::atomic<Range> range{Range{0, 0}};
  };

  /** A thread's own tasks from the front, and then the others' from the back. */
  void take(Size own) {
    for (Size next = 0; next < threads; next++) {
      auto& share = shares[(own + next) % threads].range;
      for (Range range = share; range.first < range.end; range = share) {
        const Range rest = next == 0 ? Range{range.first + 1, range.end} : Range{range.first, range.end - 1};
        if (!share.compare_exchange_weak(range, rest)) continue;
        try {
          (*work)(next == 0 ? range.first : rest.end);
        } catch (const std::bad_alloc&) {
          hasFailed = true;
        }
        left--;
      }
    }
  }

  void help(Size own) {
    using Clock = std::chrono::steady_clock;
    // Where ops overlap, TensorFlow's own threads have better uses for the core.
    const auto awake = std::chrono::microseconds(numberIn("TF_NUM_INTEROP_THREADS") > 1 ? 0 : 1000);
    for (Size seen = 0;;) {
      for (const auto until = Clock::now() + awake; jobs == seen && Clock::now() < until;) std::this_thread::yield();
      if (jobs == seen) {
        std::unique_lock<std::mutex> lock(mutex);
        posted.wait(lock, [&] { return jobs != seen; });
      }
      seen = jobs;
      take(own);
    }
  }

  std::mutex inUse;
  Size helpers = 0;
  const std::unique_ptr<Share[]> shares{new Share[threads]};
  const Work* work = nullptr;
  std::atomic<Size> left{0};
  std::atomic<bool> hasFailed{false};
  std::mutex mutex;
  std::condition_variable posted;
  std::atomic<Size> jobs{0};
};

inline Size threadCount() { return Team::shared().threads; }
inline void inParallel(Size tasks, const Team::Work& work) { Team::shared().run(tasks, work); }
