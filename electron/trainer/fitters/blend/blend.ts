// A fitted blend. A single model without gradients is the blend of one member.
import { keysOf } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { MEMBER_MODELS, type MemberName } from '#shared/experiment/catalogue'
import { multiply } from '../../engine/arithmetic'
import type { Node } from '../../engine/ir'
import type { Arrays } from '../../engine/learner'
import { add } from '../../engine/ops'
import type { Series } from '../../kernels/kernels'
import type { Matrix } from '../../kernels/matrix'
import { taskTrainers } from '../../tasks'
import type { Outputs } from '../../tasks/graph'
import type { Link } from '../../tasks/link'
import { sectionOf, within } from '../../transforms/transform'
import { weightedMean } from '../weighing'
import { Calibrated } from './calibration'
import type { MemberModel, MemberScorer, Setting } from './member'
import { METHODS } from './methods'
import { network } from './network'

export const MEMBERS: Record<MemberName, MemberModel> = {
  ...METHODS,
  compact_cnn: network('compact_cnn'),
  mlp: network('mlp'),
}

export function linkOf({ job: { settings } }: Pick<Setting, 'job'>): Link {
  const { link } = taskTrainers[settings.task]
  if (!link) throw new InputError(`The task ${settings.task} needs a network.`)
  return link
}

/** The sections of the weights' names, besides one for each member. docs/reference/workspace.md describes them. */
const SECTIONS = { model: 'model', calibration: 'calibration', blend: 'blend', task: 'task' }

export class Member {
  private readonly scorer: MemberScorer
  readonly calibrated: Calibrated

  /** `calibrate` is told whether the model's scores are probabilities already. */
  constructor(
    readonly name: MemberName,
    private readonly model: Arrays,
    setting: Setting,
    calibrate: (givesMeans: boolean) => Calibrated,
  ) {
    this.scorer = MEMBERS[name].open(model, setting)
    this.calibrated = calibrate(this.scorer.givesMeans)
  }

  /** Undefined if these weights do not have it. */
  static from(name: MemberName, weights: Arrays, setting: Setting): Member | undefined {
    const own = sectionOf(name, weights)
    const model = sectionOf(SECTIONS.model, own)
    const calibrate = (givesMeans: boolean): Calibrated =>
      new Calibrated(sectionOf(SECTIONS.calibration, own), linkOf(setting), givesMeans)
    return Object.keys(model).length > 0 ? new Member(name, model, setting, calibrate) : undefined
  }

  get arrays(): Arrays {
    return within(this.name, {
      ...within(SECTIONS.model, this.model),
      ...within(SECTIONS.calibration, this.calibrated.arrays),
    })
  }

  async predict(series: Series): Promise<Matrix> {
    return this.calibrated.apply(await this.scorer.score(series))
  }

  graph(signal: Node): Node {
    return this.calibrated.graph(this.scorer.graph(signal))
  }
}

export class Blend {
  /** A mean of probabilities is too unsure of itself, so that of several members is calibrated again by `last`. */
  constructor(
    readonly members: readonly Member[],
    readonly weights: Float32Array,
    private readonly last: Calibrated | undefined,
    private readonly fixedValues: Arrays,
    private readonly link: Link,
  ) {}

  static from(weights: Arrays, setting: Setting): Blend {
    const link = linkOf(setting)
    const members = keysOf(MEMBER_MODELS).flatMap((name) => Member.from(name, weights, setting) ?? [])
    if (members.length === 0) throw new InputError(`${setting.job.folder}: its weights do not fit the run's model.`)
    const own = sectionOf(SECTIONS.blend, weights)
    const last = members.length > 1 ? new Calibrated(sectionOf(SECTIONS.calibration, own), link, true) : undefined
    const shares = Float32Array.from(members, ({ name }) => (last ? own[name][0] : 1))
    return new Blend(members, shares, last, sectionOf(SECTIONS.task, weights), link)
  }

  get arrays(): Arrays {
    const { members, weights, last } = this
    const shares = Object.fromEntries(members.map(({ name }, index) => [name, weights.slice(index, index + 1)]))
    return Object.assign(
      within(SECTIONS.task, this.fixedValues),
      last && within(SECTIONS.blend, { ...shares, ...within(SECTIONS.calibration, last.arrays) }),
      ...members.map(({ arrays }) => arrays),
    ) as Arrays
  }

  alone(member: Member): Blend {
    return new Blend([member], Float32Array.of(1), undefined, this.fixedValues, this.link)
  }

  /** The task's outputs, from what each member predicts. */
  join(predicted: readonly Matrix[]): Arrays {
    return this.link.finish(this.last?.apply(weightedMean(predicted, this.weights)) ?? predicted[0], this.values)
  }

  async predict(series: Series): Promise<Arrays> {
    const predicted: Matrix[] = []
    for (const member of this.members) predicted.push(await member.predict(series))
    return this.join(predicted)
  }

  graph(signal: Node): Outputs {
    const parts = this.members.map((member, index) => multiply(member.graph(signal), this.weights[index]))
    const mean = parts.reduce((total, part) => add(total, part))
    return this.link.finishGraph(this.last?.graph(mean) ?? mean, this.values)
  }

  private get values(): Arrays {
    return { ...this.fixedValues, ...(this.last ?? this.members[0].calibrated).arrays }
  }
}
