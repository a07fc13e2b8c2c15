// A convolution and its two gradients, each as one matrix product. Kernels are [taps..., channels, filters].
import { product } from '#shared/arrays'
import type { Shape } from '../../ir'
import type { Plan } from '../plan'
import { NONE } from '../source'
import { reshaped, type Shader, type Value } from '../value'
import { matrix, multiply, type Operand } from './matmul'
import { defineSource, placeOf, returnPosition, vector, type Sliding } from './sliding'

const lastOf = ({ shape }: Value): number => shape[shape.length - 1]
const asRows = (x: Value): Value => reshaped(x, [x.tensor.size / lastOf(x), lastOf(x)])

/** The matrix with each output's window as a line. `along` names the axis that goes through a window. */
function windowsOf(x: Value, sliding: Sliding, along: Operand['along']): Operand {
  const channels = lastOf(x)
  const [position, within] = along === 'depth' ? ['side', 'k'] : ['k', 'side']
  const index = (shader: Shader): string =>
    `let source = ${defineSource(shader, sliding)}(${position}, ${within} / ${channels}u);
    return select(source * ${channels}u + ${within} % ${channels}u, ${NONE}, source == ${NONE});`
  return { value: x, along, run: channels, index }
}

export function convolve(plan: Plan, x: Value, kernel: Value, sliding: Sliding, shape: Shape): Value {
  const weights = asRows(kernel)
  return multiply(plan, {
    label: 'conv',
    a: windowsOf(x, sliding, 'depth'),
    b: matrix(weights, 'side'),
    rows: x.shape[0] * product(sliding.output),
    columns: lastOf(kernel),
    depth: weights.shape[0],
    shape,
  })
}

export function kernelGradient(plan: Plan, x: Value, dy: Value, sliding: Sliding, shape: Shape): Value {
  const slopes = asRows(dy)
  return multiply(plan, {
    label: 'conv, kernel gradient',
    a: windowsOf(x, sliding, 'side'),
    b: matrix(slopes, 'side'),
    rows: product(shape.slice(0, -1)),
    columns: lastOf(dy),
    depth: slopes.shape[0],
    shape,
  })
}

/**
 * With a stride, an input is only read through every so many taps. So the inputs of each phase of the stride get a product
 * of their own, `z`, over those taps alone.
 */
export function inputGradient(plan: Plan, dy: Value, kernel: Value, sliding: Sliding, shape: Shape): Value {
  const { input, output, window, strides, before } = sliding
  const [channels, filters] = kernel.shape.slice(-2)
  const inOnePhase = (sides: readonly number[]): number[] => sides.map((side, axis) => Math.ceil(side / strides[axis]))
  const inputs = inOnePhase(input)
  const taps = inOnePhase(window)
  const phase = placeOf('z', strides)
  const shifted = `(${phase} + ${vector(before)})`
  const tap = placeOf(`(k / ${filters}u)`, taps)

  const ofSlopes = (shader: Shader): string => {
    const reader = shader.define(`(z: u32, side: u32, k: u32) -> u32 {
      let place = ${placeOf('side', inputs)} + ${shifted} / ${vector(strides)} - ${tap};
      ${returnPosition(`side / ${product(inputs)}u`, output)}
    }`)
    return `let position = ${reader}(z, side, k);
      return select(position * ${filters}u + k % ${filters}u, ${NONE}, position == ${NONE});`
  }
  const ofKernel = (shader: Shader): string => {
    const own = shader.define(`(z: u32, k: u32) -> u32 {
      let place = ${tap} * ${vector(strides)} + ${shifted} % ${vector(strides)};
      ${returnPosition('0u', window)}
    }`)
    return `let tap = ${own}(z, k);
      return select((tap * ${channels}u + side) * ${filters}u + k % ${filters}u, ${NONE}, tap == ${NONE});`
  }
  return multiply(plan, {
    label: 'conv, input gradient',
    a: { value: dy, along: 'depth', run: filters, index: ofSlopes },
    b: { value: kernel, along: 'depth', run: filters, index: ofKernel },
    rows: shape[0] * product(inputs),
    columns: channels,
    depth: product(taps) * filters,
    matrices: product(strides),
    shape,
    placeRow: () => `let place = ${placeOf('row', inputs)} * ${vector(strides)} + ${phase};
      ${returnPosition(`row / ${product(inputs)}u`, input)}`,
  })
}
