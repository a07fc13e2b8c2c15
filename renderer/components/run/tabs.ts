// Which tabs a run has, and which of them is open.
import { computed, watch, type Component, type WritableComputedRef } from 'vue'
import { isNetwork } from '#shared/experiment/network'
import { isUnscored, type AnyRun } from '#shared/runs/run'
import { specOf } from '#shared/tasks/index'
import { useAddressText } from '../../composables/address'
import { slugOf } from '../../composables/display'
import { viewOf } from '../../tasks'
import CurvesPanel from './CurvesPanel.vue'
import LoggedCurvesPanel from './LoggedCurvesPanel.vue'
import DiagnosticsPanel from '../diagnostics/DiagnosticsPanel.vue'
import ExplainPanel from '../explain/ExplainPanel.vue'
import ResultsPanel from '../results/ResultsPanel.vue'
import RetrainingPanel from '../retraining/RetrainingPanel.vue'
import CheckpointsPanel from './CheckpointsPanel.vue'
import DetailsPanel from './DetailsPanel.vue'
import LogPanel from './LogPanel.vue'
import MembersPanel from './MembersPanel.vue'

/** By their titles. Each is given the prop `run`. */
export function panelsOf(run: AnyRun): Record<string, Component> {
  if (run.kind === 'logs') return { Curves: LoggedCurvesPanel, Details: DetailsPanel }
  if (run.kind === 'predictions') return { Results: ResultsPanel, Details: DetailsPanel }
  const { savedOutputs, learns } = specOf(run.settings)
  const isScored = !isUnscored(run)
  const hasSteps = isNetwork(run.settings)
  return {
    ...(isScored && { Results: ResultsPanel }),
    ...(hasSteps && { Curves: CurvesPanel, ...viewOf(run.settings).tabs }),
    ...(run.members && { Members: MembersPanel }),
    ...(isScored && savedOutputs && { Explain: ExplainPanel }),
    ...(isScored && learns !== 'nothing' && { 'Chance and size': RetrainingPanel }),
    ...(hasSteps && { Checkpoints: CheckpointsPanel, Diagnostics: DiagnosticsPanel }),
    Details: DetailsPanel,
    Log: LogPanel,
  }
}

/** A finished run opens on its results, and any other on what shows its progress. */
function usualTabOf(run: AnyRun): string {
  const tabs = Object.keys(panelsOf(run))
  const live = tabs.find((title) => title === 'Curves' || title === 'Members')
  return run.status === 'finished' ? tabs[0] : (live ?? tabs[0])
}

/** Empty until the run is known. */
export function useTab(run: () => AnyRun | undefined): WritableComputedRef<string> {
  const named = useAddressText('tab')
  const ofRun = <Value>(read: (known: AnyRun) => Value): Value | undefined => {
    const known = run()
    return known && read(known)
  }
  const usual = computed(() => ofRun(usualTabOf) ?? '')
  const chosen = computed(() => Object.keys(ofRun(panelsOf) ?? {}).find((title) => slugOf(title) === named.value))
  // The tab stays where it is when the run ends or is resumed under someone's eyes.
  watch(usual, (now, before) => {
    if (now && before && !chosen.value) named.value = slugOf(before)
  })
  return computed({ get: () => chosen.value ?? usual.value, set: (title) => (named.value = slugOf(title)) })
}
