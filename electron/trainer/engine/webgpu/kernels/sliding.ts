// A window that slides over a volume. An image is a volume one plane deep, and a signal is an image one row high.
import { product } from '#shared/arrays'
import { NONE } from '../source'
import type { Shader } from '../value'

/** Each has depth, height and width. */
export interface Sliding {
  input: readonly number[]
  output: readonly number[]
  window: readonly number[]
  strides: readonly number[]
  /** The padding in front. */
  before: readonly number[]
}

export const vector = (sides: readonly number[]): string => `vec3u(${sides.map((side) => `${side}u`).join()})`

/** From a position, which counts the cells of all samples, to its place in its own sample. */
export const placeOf = (position: string, [depth, height, width]: readonly number[]): string =>
  `vec3u(${position} / ${height * width}u % ${depth}u, ${position} / ${width}u % ${height}u, ${position} % ${width}u)`

/** Statements that return the position of `place` in a sample, or `NONE`. Before the start, it has wrapped round. */
export const returnPosition = (sample: string, sides: readonly number[]): string =>
  `let found = ((${sample} * ${sides[0]}u + place.x) * ${sides[1]}u + place.y) * ${sides[2]}u + place.z;
  return select(found, ${NONE}, any(place >= ${vector(sides)}));`

/** Defines a function from an output's position and a tap to the input's position that it reads, or `NONE`. */
export const defineSource = (shader: Shader, { input, output, window, strides, before }: Sliding): string =>
  shader.define(`(position: u32, tap: u32) -> u32 {
    let place = ${placeOf('position', output)} * ${vector(strides)} + ${placeOf('tap', window)} - ${vector(before)};
    ${returnPosition(`position / ${product(output)}u`, input)}
  }`)

/** Defines a function from an input's position and a tap to the output's position that reads it so, or `NONE`. */
export const defineReader = (shader: Shader, { input, output, window, strides, before }: Sliding): string =>
  shader.define(`(position: u32, tap: u32) -> u32 {
    let corner = ${placeOf('position', input)} + ${vector(before)} - ${placeOf('tap', window)};
    if (any(corner % ${vector(strides)} != vec3u())) { return ${NONE}; }
    let place = corner / ${vector(strides)};
    ${returnPosition(`position / ${product(input)}u`, output)}
  }`)
