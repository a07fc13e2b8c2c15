// The kernels as a Node addon. The set-up compiles it for any processor, and on x64 once more for AVX2.
#include "columns.h"
#include "hydra.h"
#include "products.h"
#include "quantiles.h"
#include "rocket.h"
#include "shapelets.h"
#include "symmetric.h"
#include "trees.h"

#if defined(_MSC_VER)
#define NOMINMAX
#include <windows.h>
#endif

namespace {

bool hasAvx2() {
#if defined(__GNUC__) && defined(__x86_64__)
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#elif defined(_M_X64)
  return IsProcessorFeaturePresent(PF_AVX2_INSTRUCTIONS_AVAILABLE);
#else
  return false;
#endif
}

void useThreads(const Fields& job) { Pool::shared().threads = std::max<size_t>(1, job.count("threads")); }

template <void (*KERNEL)(const Fields&)> napi_value call(napi_env env, napi_callback_info info) {
  size_t count = 1;
  napi_value job;
  napi_get_cb_info(env, info, &count, &job, nullptr, nullptr);
  try {
    KERNEL(Fields(env, job));
  } catch (const std::bad_alloc&) {
    napi_throw_range_error(env, nullptr, "Array buffer allocation failed");
  } catch (const std::exception& error) {
    napi_throw_error(env, nullptr, error.what());
  }
  return nullptr;
}

}  // namespace

NAPI_MODULE_INIT() {
#define KERNEL(name) {#name, nullptr, call<name>, nullptr, nullptr, nullptr, napi_enumerable, nullptr}
  const napi_property_descriptor kernels[] = {
      KERNEL(useThreads), KERNEL(rocketQuantiles), KERNEL(rocket), KERNEL(hydra), KERNEL(shapelets),
      KERNEL(quantiles), KERNEL(measureColumns), KERNEL(scaleColumns), KERNEL(addProduct), KERNEL(covariances),
      KERNEL(mapSymmetric), KERNEL(growTrees),
  };
  napi_define_properties(env, exports, sizeof kernels / sizeof *kernels, kernels);
  napi_value canUseAvx2;
  napi_get_boolean(env, hasAvx2(), &canUseAvx2);
  napi_set_named_property(env, exports, "hasAvx2", canUseAvx2);
  return exports;
}
