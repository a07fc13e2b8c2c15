// Shares tasks out over threads. No sum is ever split between tasks, so results do not depend on who does which.
#pragma once
#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

class Pool {
 public:
  /** Never destroyed, since its threads wait on it until the process ends. */
  static Pool& shared() {
    static Pool* pool = new Pool;
    return *pool;
  }

  size_t threads = 1;

  /** The caller works too, so a short job does not wait for a thread to wake. */
  void run(size_t tasks, const std::function<void(size_t)>& work) {
    if (tasks <= 1 || threads <= 1) {
      for (size_t task = 0; task < tasks; task++) work(task);
      return;
    }
    const auto job = std::make_shared<Job>(tasks, threads, work);
    {
      std::lock_guard<std::mutex> lock(mutex);
      for (; helpers + 1 < threads; helpers++) std::thread(&Pool::help, this, helpers + 1).detach();
      current = job;
    }
    posted.notify_all();
    take(*job);
    std::unique_lock<std::mutex> lock(mutex);
    finished.wait(lock, [&] { return job->done == tasks; });
    if (job->failure) std::rethrow_exception(job->failure);
  }

 private:
  struct Job {
    Job(size_t tasks, size_t threads, const std::function<void(size_t)>& work)
        : tasks(tasks), threads(threads), work(work) {}
    const size_t tasks;
    const size_t threads;
    const std::function<void(size_t)>& work;
    std::atomic<size_t> next{0};
    std::atomic<size_t> done{0};
    std::exception_ptr failure;
  };

  void take(Job& job) {
    for (size_t task; (task = job.next++) < job.tasks;) {
      try {
        job.work(task);
      } catch (...) {
        std::lock_guard<std::mutex> lock(mutex);
        job.failure = std::current_exception();
      }
      if (++job.done < job.tasks) continue;
      std::lock_guard<std::mutex> lock(mutex);
      finished.notify_all();
    }
  }

  void help(size_t number) {
    for (std::shared_ptr<Job> job;;) {
      {
        std::unique_lock<std::mutex> lock(mutex);
        posted.wait(lock, [&] { return current != job; });
        job = current;
      }
      if (number < job->threads) take(*job);
    }
  }

  std::mutex mutex;
  std::condition_variable posted;
  std::condition_variable finished;
  std::shared_ptr<Job> current;
  size_t helpers = 0;
};

inline void inParallel(size_t tasks, const std::function<void(size_t)>& work) { Pool::shared().run(tasks, work); }
