// The kernels that turn gradients into new weights, behind one gate.
import type { Region } from '../../../gpu/calls'
import { CLIP_EPSILON, type UpdateRule } from '../optimizer'
import type { Bank } from './banks'
import { added, pointwise } from './kernels/pointwise'
import { summedTo } from './kernels/reduce'
import type { Plan } from './plan'
import type { State } from './state'
import { empty, filled, literal, type Value } from './value'

const whole = (region: Region): Value => empty([region.size], region)

function squaresOf(plan: Plan, { buffers }: Bank): Value {
  const sums = buffers.map((region) => summedTo(plan, pointwise({ x: whole(region) }, 'x * x'), []))
  return added([filled([], 0), ...sums])
}

/** The numbers that each update is fed, in order. */
export const scalarsFor = (
  { optimizer }: UpdateRule,
  update: number,
  learningRate: number,
): Record<string, number> => ({
  learningRate,
  ...optimizer.scalars(update, learningRate),
})

/** The first number of the result is 1 if the step was applied, and 0 if something was not finite. */
export function addUpdate(plan: Plan, rule: UpdateRule, state: State, loss: Value, scalars: Value): Value {
  const { optimizer, clip, weightDecay, isDecayDecoupled } = rule
  const { gradients, slots } = state.training
  const squares = squaresOf(plan, gradients)
  const everything = added([loss, squares, squaresOf(plan, state.nextStatistics)])
  const verdict = empty([2])
  plan.each('update, gate', 1, (shader) => {
    const factor =
      clip === undefined
        ? '1.0'
        : `min(1.0, ${literal(clip)} / (sqrt(${shader.at(squares, '0u')}) + ${literal(CLIP_EPSILON)}))`
    // By its bits, since a shader's compiler may take every float for finite.
    return `let exponent = bitcast<u32>(${shader.at(everything, '0u')}) & 0x7f800000u;
      ${shader.place(verdict, '0u')} = f32(exponent != 0x7f800000u);
      ${shader.place(verdict, '1u')} = ${factor};`
  })

  const decay = literal(weightDecay ?? 0)
  const decaying = isDecayDecoupled ? `weight -= weight * ${decay} * learningRate;` : `gradient += weight * ${decay};`
  state.weights.buffers.forEach((region, index) => {
    const changed = {
      weight: region,
      ...Object.fromEntries(optimizer.slots.map((slot) => [slot, slots[slot].buffers[index]])),
    }
    const values = Object.entries(changed).map(([name, own]) => [name, whole(own)] as const)
    const gradient = whole(gradients.buffers[index])
    plan.each('update', region.size, (shader) =>
      [
        `if (${shader.at(verdict, '0u')} == 0.0) { return; }`,
        ...Object.keys(scalarsFor(rule, 1, 0)).map((name, at) => `let ${name} = ${shader.at(scalars, `${at}u`)};`),
        ...values.map(([name, value]) => `var ${name} = ${shader.at(value, 'i')};`),
        `var gradient = ${shader.at(gradient, 'i')} * ${shader.at(verdict, '1u')};`,
        weightDecay ? decaying : '',
        optimizer.inShader,
        ...values.map(([name, value]) => `${shader.place(value, 'i')} = ${name};`),
      ].join('\n'),
    )
  })
  state.statistics.buffers.forEach((region, index) => {
    const [running, next] = [region, state.nextStatistics.buffers[index]].map(whole)
    plan.each(
      'update, statistics',
      region.size,
      (shader) =>
        `if (${shader.at(verdict, '0u')} != 0.0) { ${shader.place(running, 'i')} = ${shader.at(next, 'i')}; }`,
    )
  })
  return verdict
}
