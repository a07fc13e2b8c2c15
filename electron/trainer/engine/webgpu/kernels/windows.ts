// Windows that keep the channels apart: pooling, and depthwise convolution. Gradients gather, since WGSL cannot add atomically.
import { product } from '#shared/arrays'
import type { Shape } from '../../ir'
import type { Plan } from '../plan'
import { NONE } from '../source'
import { empty, literal, reshaped, type Shader, type Value } from '../value'
import { SUM, totalsOf } from './reduce'
import { defineReader, defineSource, type Sliding } from './sliding'

/** For `i` of a value with this many channels. The body knows the `tap`, and the `position` that `find` gives for it. */
const overTaps = (find: string, { window }: Sliding, channels: number, body: string): string =>
  `let channel = i % ${channels}u;
  for (var tap = 0u; tap < ${product(window)}u; tap++) {
    let position = ${find}(i / ${channels}u, tap);
    if (position != ${NONE}) { ${body} }
  }`

/** Each value is the `total` that `body` adds up over the taps. */
function gathered(plan: Plan, label: string, shape: Shape, write: (shader: Shader) => string): Value {
  const made = empty(shape)
  plan.each(label, product(shape), (shader) => `var total = 0.0; ${write(shader)} ${shader.place(made, 'i')} = total;`)
  return made
}

export interface Windowed {
  output: Value
  backward: (dy: Value) => Value[]
}

export function maxPool(plan: Plan, x: Value, sliding: Sliding, shape: Shape): Windowed {
  const channels = shape[3]
  const at = `position * ${channels}u + channel`
  const output = empty(shape)
  const winners = empty(shape)
  plan.store(x)
  plan.each('maxPool', product(shape), (shader) => {
    const keepFirstLargest = `let own = ${shader.at(x, at)}; if (!(own <= top)) { top = own; winner = tap; }`
    return `var top = ${literal(-Infinity)}; var winner = 0u;
      ${overTaps(defineSource(shader, sliding), sliding, channels, keepFirstLargest)}
      ${shader.place(output, 'i')} = top;
      ${shader.place(winners, 'i')} = f32(winner);`
  })
  const ofInput = (dy: Value) => (shader: Shader) =>
    overTaps(
      defineReader(shader, sliding),
      sliding,
      channels,
      `if (u32(${shader.at(winners, at)}) == tap) { total += ${shader.at(dy, at)}; }`,
    )
  return { output, backward: (dy) => [gathered(plan, 'maxPool, gradient', x.shape, ofInput(dy))] }
}

export function averagePool(plan: Plan, x: Value, sliding: Sliding, shape: Shape): Windowed {
  const channels = shape[3]
  const share = literal(1 / product(sliding.window))
  const averaged = (of: Value, define: typeof defineSource, own: Shape): Value =>
    gathered(plan, 'averagePool', own, (shader) =>
      overTaps(
        define(shader, sliding),
        sliding,
        channels,
        `total += ${share} * ${shader.at(of, `position * ${channels}u + channel`)};`,
      ),
    )
  return { output: averaged(x, defineSource, shape), backward: (dy) => [averaged(dy, defineReader, x.shape)] }
}

/** The kernel is [height, width, channels, outputs for each]. */
export function depthwise(plan: Plan, x: Value, kernel: Value, sliding: Sliding, shape: Shape): Windowed {
  const [, , channels, each] = kernel.shape
  const filters = channels * each
  const inputAt = (shader: Shader, filter: string): string =>
    shader.at(x, `position * ${channels}u + ${filter} / ${each}u`)
  plan.store(x)
  const output = gathered(plan, 'depthwise', shape, (shader) => {
    const body = `total += ${inputAt(shader, 'channel')} * ${shader.at(kernel, `tap * ${filters}u + channel`)};`
    return overTaps(defineSource(shader, sliding), sliding, filters, body)
  })
  function backward(dy: Value): Value[] {
    plan.store(dy)
    const ofInput = gathered(plan, 'depthwise, input gradient', x.shape, (shader) => {
      const body = `for (var own = channel * ${each}u; own < (channel + 1u) * ${each}u; own++) {
        total += ${shader.at(dy, `position * ${filters}u + own`)} * ${shader.at(kernel, `tap * ${filters}u + own`)};
      }`
      return overTaps(defineReader(shader, sliding), sliding, channels, body)
    })
    const ofKernel = totalsOf(plan, {
      outer: 1,
      count: dy.tensor.size / filters,
      inner: kernel.tensor.size,
      monoid: SUM,
      term: (shader) => `let position = ${defineSource(shader, sliding)}(r, c / ${filters}u);
        if (position == ${NONE}) { return 0.0; }
        return ${inputAt(shader, `c % ${filters}u`)} * ${shader.at(dy, `r * ${filters}u + c % ${filters}u`)};`,
    })
    return [ofInput, reshaped(ofKernel, kernel.shape)]
  }
  return { output, backward }
}
