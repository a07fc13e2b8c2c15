// Whether a run's model is a network, which has settings that no other model has, or a blend of members.
import { InputError } from '../errors'
import { BLENDED_MODELS, type MemberName } from './catalogue'
import type { NetworkSettings, Settings } from './schema'

export const isNetwork = (settings: Settings): settings is NetworkSettings => !(settings.model.name in BLENDED_MODELS)

/** `what` is something that only a network has, in the plural. */
export function networkOf(settings: Settings, what = 'training settings'): NetworkSettings {
  if (isNetwork(settings)) return settings
  throw new InputError(`The model ${settings.model.name} is no network, so it has no ${what}.`)
}

/** For a model that is no network. One without gradients is the blend of itself alone. */
export const membersOf = ({ model }: Pick<Settings, 'model'>): MemberName[] =>
  model.members ?? [model.name as MemberName]
