// Reads a kernel's arguments from a JavaScript object. Sizes are checked, since weights may come from anyone's pack.
#pragma once
#include <node_api.h>

#include <cstdint>
#include <stdexcept>
#include <string>

inline void expect(bool holds, const char* what) {
  if (!holds) throw std::invalid_argument(std::string("A kernel's ") + what + " does not fit its other arguments.");
}

template <class Number> struct Span {
  Number* values;
  size_t size;
  Number& operator[](size_t at) const { return values[at]; }
};

template <class Number> struct Matrix {
  Number* values;
  size_t rows, columns, rowStride, columnStride;
  Number& at(size_t row, size_t column) const { return values[row * rowStride + column * columnStride]; }
  Matrix transposed() const { return {values, columns, rows, columnStride, rowStride}; }
};

/** [count, channels, length]. */
struct Series {
  const float* values;
  size_t count, channels, length;
  const float* row(size_t sample, size_t channel) const { return values + (sample * channels + channel) * length; }
};

template <class Number> constexpr napi_typedarray_type ARRAY_TYPE = napi_int32_array;
template <> constexpr napi_typedarray_type ARRAY_TYPE<float> = napi_float32_array;
template <> constexpr napi_typedarray_type ARRAY_TYPE<double> = napi_float64_array;

class Fields {
 public:
  Fields(napi_env env, napi_value object) : env(env), object(object) {}

  Fields nested(const char* name) const { return {env, get(name)}; }

  bool has(const char* name) const {
    napi_valuetype type;
    return napi_typeof(env, get(name), &type) == napi_ok && type != napi_undefined;
  }

  bool flag(const char* name) const {
    bool value = false;
    return napi_get_value_bool(env, get(name), &value) == napi_ok && value;
  }

  double number(const char* name) const {
    double value;
    expect(napi_get_value_double(env, get(name), &value) == napi_ok, name);
    return value;
  }

  size_t count(const char* name) const {
    const double value = number(name);
    expect(value >= 0 && value <= INT32_MAX, name);
    return static_cast<size_t>(value);
  }

  template <class Number> bool holds(const char* name) const { return find<Number>(name).size != SIZE_MAX; }

  template <class Number> Span<Number> array(const char* name, size_t atLeast = 0) const {
    const Span<Number> found = find<Number>(name);
    expect(found.size != SIZE_MAX && found.size >= atLeast, name);
    return found;
  }

  /** Whole numbers from 0 to below `limit`. */
  Span<int32_t> indices(const char* name, size_t atLeast, size_t limit) const {
    const Span<int32_t> found = array<int32_t>(name, atLeast);
    for (size_t at = 0; at < found.size; at++) expect(found[at] >= 0 && size_t(found[at]) < limit, name);
    return found;
  }

  template <class Number> Matrix<Number> matrix(const char* name) const {
    const Fields own = nested(name);
    Matrix<Number> found{nullptr, own.count("rows"), own.count("columns"), own.count("rowStride"),
                         own.count("columnStride")};
    const bool isEmpty = found.rows == 0 || found.columns == 0;
    const size_t last = (found.rows - 1) * found.rowStride + (found.columns - 1) * found.columnStride;
    found.values = own.array<Number>("values", isEmpty ? 0 : last + 1).values;
    return found;
  }

  /** A row for each sample, with its features side by side. */
  Matrix<float> features(const char* name, size_t rows, size_t columns) const {
    const Matrix<float> found = matrix<float>(name);
    expect(found.rows == rows && found.columns == columns && found.columnStride == 1, name);
    return found;
  }

  Series series(const char* name) const {
    const Fields own = nested(name);
    Series found{nullptr, own.count("count"), own.count("channels"), own.count("length")};
    expect(found.channels > 0 && found.length > 0, name);
    found.values = own.array<float>("values", found.count * found.channels * found.length).values;
    return found;
  }

 private:
  napi_value get(const char* name) const {
    napi_value value;
    expect(napi_get_named_property(env, object, name, &value) == napi_ok, name);
    return value;
  }

  template <class Number> Span<Number> find(const char* name) const {
    napi_typedarray_type type;
    size_t size;
    void* values;
    const bool isArray = napi_get_typedarray_info(env, get(name), &type, &size, &values, nullptr, nullptr) == napi_ok;
    if (!isArray || type != ARRAY_TYPE<Number>) return {nullptr, SIZE_MAX};
    return {static_cast<Number*>(values), size};
  }

  napi_env env;
  napi_value object;
};
