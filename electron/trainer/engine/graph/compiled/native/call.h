// One call of an op, through TensorFlow's C interface for plug-ins.
#pragma once
#include <cstdint>
#include <initializer_list>
#include <new>
#include <vector>

#include "tensorflow/c/c_api.h"

// The C library comes without the headers for these. They are weak, so that a build which lacks them still loads.
extern "C" {
struct TF_KernelBuilder;
struct TF_OpDefinitionBuilder;
struct TF_OpKernelConstruction;
struct TF_OpKernelContext;
struct TF_ShapeInferenceContext;
#define WEAK __attribute__((weak))
WEAK TF_OpDefinitionBuilder* TF_NewOpDefinitionBuilder(const char* name);
WEAK void TF_OpDefinitionBuilderAddInput(TF_OpDefinitionBuilder*, const char* spec);
WEAK void TF_OpDefinitionBuilderAddOutput(TF_OpDefinitionBuilder*, const char* spec);
WEAK void TF_OpDefinitionBuilderSetShapeInferenceFunction(TF_OpDefinitionBuilder*,
                                                          void (*)(TF_ShapeInferenceContext*, TF_Status*));
WEAK void TF_ShapeInferenceContextSetUnknownShape(TF_ShapeInferenceContext*, TF_Status*);
WEAK void TF_RegisterOpDefinition(TF_OpDefinitionBuilder*, TF_Status*);
WEAK TF_KernelBuilder* TF_NewKernelBuilder(const char* op, const char* device, void* (*create)(TF_OpKernelConstruction*),
                                           void (*compute)(void*, TF_OpKernelContext*), void (*destroy)(void*));
WEAK void TF_RegisterKernelBuilder(const char* name, TF_KernelBuilder*, TF_Status*);
WEAK void TF_GetInput(TF_OpKernelContext*, int index, TF_Tensor**, TF_Status*);
WEAK TF_Tensor* TF_AllocateOutput(TF_OpKernelContext*, int index, TF_DataType, const int64_t* sizes, int rank,
                                  size_t bytes, TF_Status*);
WEAK void TF_OpKernelContext_Failure(TF_OpKernelContext*, TF_Status*);
#undef WEAK
}

using Size = int64_t;

constexpr Size piecesOf(Size count, Size size) { return (count + size - 1) / size; }

template <class Number> struct Input {
  const Number* values;
  Size count;
  Size shape[4];
};

class Call {
 public:
  explicit Call(TF_OpKernelContext* context) : context(context) {}

  ~Call() {
    for (TF_Tensor* tensor : held) TF_DeleteTensor(tensor);
    TF_DeleteStatus(status);
  }

  void run(void (*op)(Call&)) {
    try {
      op(*this);
    } catch (const std::exception& error) {
      if (TF_GetCode(status) == TF_OK) TF_SetStatus(status, TF_RESOURCE_EXHAUSTED, error.what());
      TF_OpKernelContext_Failure(context, status);
    }
  }

  /** The next input, in the order of the op's definition. */
  template <class Number = float> Input<Number> input() {
    TF_Tensor* tensor = nullptr;
    TF_GetInput(context, inputs++, &tensor, status);
    hold(tensor);
    Input<Number> result{static_cast<const Number*>(TF_TensorData(tensor)), TF_TensorElementCount(tensor), {}};
    for (int axis = 0; axis < TF_NumDims(tensor) && axis < 4; axis++) result.shape[axis] = TF_Dim(tensor, axis);
    return result;
  }

  /** The next output, with whatever its memory held before. */
  float* output(std::initializer_list<Size> shape) {
    size_t bytes = sizeof(float);
    for (Size size : shape) bytes *= size;
    TF_Tensor* tensor = TF_AllocateOutput(context, outputs++, TF_FLOAT, shape.begin(), shape.size(), bytes, status);
    hold(tensor);
    return static_cast<float*>(TF_TensorData(tensor));
  }

 private:
  void hold(TF_Tensor* tensor) {
    if (!tensor) throw std::bad_alloc();
    held.push_back(tensor);
  }

  TF_OpKernelContext* const context;
  TF_Status* const status = TF_NewStatus();
  std::vector<TF_Tensor*> held;
  int inputs = 0;
  int outputs = 0;
};
