<script setup lang="ts">
import { isNetwork } from '#shared/experiment/network'
import { formatMetric, formatTime, plural } from '#shared/format'
import { colourOf } from '#shared/palette'
import { describeHeldOut } from '#shared/runs/describe-folds'
import { foldTitle, progressOf, type Fold, type ScoredRun } from '#shared/runs/run'
import { foldStateOf } from '#shared/runs/state'
import { metricsFor, shortTitle } from '#shared/scores/metrics'
import FoldName from '../base/FoldName.vue'
import ProgressBar from '../base/ProgressBar.vue'
import StatusBadge from '../base/StatusBadge.vue'

const { run } = defineProps<{ run: ScoredRun }>()
const [metric] = metricsFor(run.settings)

function heldOut(fold: Fold, most: number): string {
  const { heldOutGroupCount, sizes, part } = fold
  const isSomeGroups = heldOutGroupCount > 0 && heldOutGroupCount < run.data.groups
  return isSomeGroups || part ? describeHeldOut(fold, most) : plural(sizes.heldOut || sizes.test, 'sample')
}

const hasSteps = run.kind === 'trained' && isNetwork(run.settings)

const timeOf = ({ seconds, endedBy }: Fold): string =>
  `${seconds > 0 ? formatTime(seconds) : '–'}${endedBy === 'time limit' ? ', by time limit' : ''}`

const stepsOf = ({ steps, totalSteps, endedBy }: Fold): string =>
  endedBy && endedBy !== 'step limit' ? `${steps}, by ${endedBy}` : `${steps} / ${totalSteps}`
</script>

<template>
  <section class="card scrolls" tabindex="0" aria-label="Folds">
    <table>
      <thead>
        <tr>
          <th>Fold</th>
          <th>Held out</th>
          <template v-if="run.kind === 'trained'"
            ><th>Progress</th>
            <th class="number">{{ hasSteps ? 'Steps' : 'Time' }}</th></template
          >
          <th>Status</th>
          <th class="number">{{ shortTitle(metric) }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="fold in run.folds" :key="fold.index">
          <th scope="row">
            <FoldName :repeats="run.settings.split.repeats" :fold="fold" :index="fold.index" is-bare />
          </th>
          <td class="muted clipped groups" :title="heldOut(fold, 100)">{{ heldOut(fold, 6) }}</td>
          <template v-if="run.kind === 'trained'"
            ><td class="lane">
              <ProgressBar
                :share="progressOf(fold, run.settings.train)"
                :colour="colourOf(fold.index)"
                :label="foldTitle(fold.index)"
              />
            </td>
            <td class="number muted">{{ hasSteps ? stepsOf(fold) : timeOf(fold) }}</td></template
          >
          <td :title="fold.error ?? undefined"><StatusBadge :status="foldStateOf(run, fold)" /></td>
          <td class="number">{{ formatMetric(metric, fold.metrics?.[metric]) }}</td>
        </tr>
      </tbody>
    </table>
  </section>
</template>

<style scoped>
section {
  max-height: 370px;
  padding-block: 8px;
}
.groups {
  max-width: 170px;
}
.lane {
  width: 34%;
}
</style>
