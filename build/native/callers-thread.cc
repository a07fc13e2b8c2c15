// Part of the binding on Linux x64. Where ops run one at a time, they run in the caller's thread: handing a step to
// another thread and back is a fifth of a small model's time. The linker puts this in the place of TF_SessionRun.
#include <pmmintrin.h>
#include <stdlib.h>
#include <string.h>

#include "tensorflow/c/c_api.h"

namespace {

constexpr char kThreads[] = "TF_NUM_INTEROP_THREADS";

__attribute__((constructor)) void UseCallersThread() {
  const char* threads = getenv(kThreads);
  if (threads && strcmp(threads, "1") == 0) setenv(kThreads, "-1", 1);
}

}  // namespace

extern "C" {

decltype(TF_SessionRun) __real_TF_SessionRun, __wrap_TF_SessionRun;

// TensorFlow's own threads take denormal numbers for 0, and JavaScript must not.
void __wrap_TF_SessionRun(TF_Session* session, const TF_Buffer* options, const TF_Output* feeds, TF_Tensor* const* given,
                          int feed_count, const TF_Output* fetches, TF_Tensor** results, int fetch_count,
                          const TF_Operation* const* targets, int target_count, TF_Buffer* metadata, TF_Status* status) {
  const unsigned before = _mm_getcsr();
  _mm_setcsr(before | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
  __real_TF_SessionRun(session, options, feeds, given, feed_count, fetches, results, fetch_count, targets, target_count,
                       metadata, status);
  _mm_setcsr(before);
}
}
