// Part of the binding on Linux x64: Foldwise's own ops, for tuned training steps. They trust the shapes that they are
// given. Their sums are cut up by shapes and the number of threads alone, whichever thread then does which part.
#include <immintrin.h>
#include <stdlib.h>
#include <strings.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "call.h"
#include "team.h"

// The ops are compiled for AVX2 and for AVX-512, and the rest of the binding for any processor.
#define PRAGMA(text) _Pragma(#text)
#if defined(__clang__)
#define BEGIN_TARGET(features) PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define END_TARGET PRAGMA(clang attribute pop)
#else
#define BEGIN_TARGET(features) PRAGMA(GCC push_options) PRAGMA(GCC target(features))
#define END_TARGET PRAGMA(GCC pop_options)
#endif

namespace {

BEGIN_TARGET("avx2,fma")
namespace avx2 {
#define VECTOR_BYTES 32
#include "all.h"
#undef VECTOR_BYTES
}  // namespace avx2
END_TARGET

BEGIN_TARGET("avx2,fma,avx512f")
namespace avx512 {
#define VECTOR_BYTES 64
#include "all.h"
#undef VECTOR_BYTES
}  // namespace avx512
END_TARGET

/** oneDNN's limit on the instructions holds for these ops too. */
bool usesAvx512() {
  const char* most = getenv("ONEDNN_MAX_CPU_ISA");
  return __builtin_cpu_supports("avx512f") && !(most && strncasecmp(most, "AVX2", 4) == 0);
}

using Op = void (*)(Call&);
using Specs = std::initializer_list<const char*>;

template <Op NARROW, Op WIDE> bool define(const char* name, Specs inputs, Specs outputs) {
  TF_Status* status = TF_NewStatus();
  TF_OpDefinitionBuilder* op = TF_NewOpDefinitionBuilder(name);
  for (const char* spec : inputs) TF_OpDefinitionBuilderAddInput(op, spec);
  for (const char* spec : outputs) TF_OpDefinitionBuilderAddOutput(op, spec);
  TF_OpDefinitionBuilderSetShapeInferenceFunction(op, TF_ShapeInferenceContextSetUnknownShape);
  TF_RegisterOpDefinition(op, status);
  const auto create = [](TF_OpKernelConstruction*) { return reinterpret_cast<void*>(usesAvx512() ? WIDE : NARROW); };
  const auto compute = [](void* own, TF_OpKernelContext* context) { Call(context).run(reinterpret_cast<Op>(own)); };
  if (TF_GetCode(status) == TF_OK) {
    TF_RegisterKernelBuilder(name, TF_NewKernelBuilder(name, "CPU", create, compute, nullptr), status);
  }
  const bool isDefined = TF_GetCode(status) == TF_OK;
  TF_DeleteStatus(status);
  return isDefined;
}

#define DEFINE(op) define<avx2::op, avx512::op>

/** An output called `room` is working memory, which so comes from TensorFlow's pool. */
bool defineAll() {
  const Specs tiling = {"x: float", "positions: int32", "down: float", "along: float", "planes: int32"};
  const Specs tiled = {"x: float", "other: float", "positions: int32", "down: float", "along: float", "planes: int32",
                       "to_positions: int32", "to_down: float", "to_along: float", "to_planes: int32"};
  const Specs linked = {"x: float", "other: float", "links: int32", "count: int32"};
  return DEFINE(toTiles)("FoldwiseToTiles", tiling, {"y: float"}) &&
         DEFINE(fromTiles)("FoldwiseFromTiles", tiling, {"y: float"}) &&
         DEFINE(tiledConv<false>)("FoldwiseTiledConv", tiled, {"y: float", "room: float"}) &&
         DEFINE(tiledConv<true>)("FoldwiseTiledConvBack", tiled, {"y: float", "room: float"}) &&
         DEFINE(tiledConvOfWeights)("FoldwiseTiledConvOfWeights", tiled, {"y: float", "room: float"}) &&
         DEFINE(products<false>)("FoldwiseProducts", linked, {"y: float"}) &&
         DEFINE(products<true>)("FoldwiseProductsBack", linked, {"y: float"}) &&
         DEFINE(productsOfWeights)("FoldwiseProductsOfWeights", linked, {"y: float"}) &&
         DEFINE(norm)("FoldwiseNorm",
                      {"x: float", "scale: float", "offset: float", "shortcut: float", "epsilon: float", "form: int32"},
                      {"y: float", "mean: float", "variance: float"}) &&
         DEFINE(normBack)("FoldwiseNormBack",
                          {"dy: float", "x: float", "y: float", "scale: float", "mean: float", "variance: float",
                           "epsilon: float", "form: int32"},
                          {"dx: float", "of_scale: float", "of_offset: float", "of_shortcut: float"}) &&
         DEFINE(lstm)("FoldwiseLstm", {"driven: float", "kernel: float", "bias: float"},
                      {"states: float", "gates: float", "cells: float"}) &&
         DEFINE(lstmBack)("FoldwiseLstmBack", {"dy: float", "kernel: float", "gates: float", "cells: float"},
                          {"of_driven: float", "of_bias: float"});
}

// The binding's interface is TF.js's, so the environment tells the engine whether the ops are there.
__attribute__((constructor)) void offerOps() {
  __builtin_cpu_init();
  const bool canRun = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  const bool isOffered = canRun && TF_NewOpDefinitionBuilder && TF_NewKernelBuilder && defineAll();
  setenv("FOLDWISE_COMPILED_OPS", isOffered ? "1" : "0", 1);
  // threads.ts must choose before it can know of these ops, so it leaves word of what would suit them.
  if (isOffered && numberIn("FOLDWISE_OPS_IN_TURN")) {
    setenv("TF_NUM_INTEROP_THREADS", "-1", 1);
    setenv("TF_NUM_INTRAOP_THREADS", std::to_string(threadCount()).c_str(), 1);
  }
}

}  // namespace
