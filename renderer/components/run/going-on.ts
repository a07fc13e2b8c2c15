// The ways on from a run that its header, its menu and its next step have in common.
import { isNetwork } from '#shared/experiment/network'
import type { Run } from '#shared/runs/run'
import { api } from '../../api/connection'
import { replaceDraft } from '../../composables/draft'
import { router } from '../../router'
import { viewOf } from '../../tasks'

export async function clone({ id }: Run): Promise<void> {
  replaceDraft(await api.readChoices({ id }))
  await router.push('/new')
}

export async function compareWithBaseline(run: Run): Promise<void> {
  const baseline = await viewOf(run.settings).baseline?.start({ id: run.id })
  if (baseline) await router.push({ path: '/compare', query: { ids: `${run.id},${baseline.id}` } })
}

/** A finished blend can only go further if a time limit has cut it short. */
export const canTrainLonger = ({ settings, folds }: Run): boolean =>
  isNetwork(settings) || folds.some(({ endedBy }) => endedBy === 'time limit')
