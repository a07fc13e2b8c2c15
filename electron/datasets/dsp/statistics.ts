export function meanAndVariance(values: Float32Array | Float64Array): {
  mean: number
  variance: number
} {
  let total = 0
  for (let i = 0; i < values.length; i++) total += values[i]
  const mean = total / values.length
  let squares = 0
  for (let i = 0; i < values.length; i++) squares += (values[i] - mean) ** 2
  return { mean, variance: squares / values.length }
}

export const sdOf = (values: Float32Array | Float64Array): number => Math.sqrt(meanAndVariance(values).variance)
