<script setup lang="ts">
import { formatTimeLeft, plural } from '#shared/format'
import { describeFoldsDone } from '#shared/runs/describe'
import { formatValue, type ListedRun } from '#shared/runs/history'
import { isActive } from '#shared/runs/run'
import { formatChance } from '#shared/scores/chance'
import { METRIC_NAMES, metricsIn } from '#shared/scores/metrics'
import { formatLead } from '#shared/scores/unit-scores'
import { formatMoment } from '../../composables/display'
import { formatMainScore, MAIN_SCORE, type Column } from '../../composables/history'
import LeakMark from '../base/LeakMark.vue'
import ProgressBar from '../base/ProgressBar.vue'
import StatusBadge from '../base/StatusBadge.vue'
import StarButton from '../run/StarButton.vue'
import LossSparkline from './LossSparkline.vue'

defineProps<{ run: ListedRun; columns: readonly Column[] }>()
const selected = defineModel<string[]>('selected', { required: true })

function chanceUnder(run: ListedRun, key: string): string {
  const metric = key === MAIN_SCORE ? metricsIn(run.summary)[0] : METRIC_NAMES.find((name) => name === key)
  return metric && metric in run.summary && metric in run.chance ? formatChance(run, metric) : ''
}
</script>

<template>
  <tr>
    <td class="tick">
      <input v-model="selected" type="checkbox" :value="run.id" :aria-label="`Select ${run.name}`" />
    </td>
    <td class="tick star"><StarButton :run="run" /></td>
    <th scope="row" class="name">
      <div class="row">
        <RouterLink :to="`/runs/${run.id}`">{{ run.name }}</RouterLink>
        <RouterLink v-if="run.sweep" :to="`/sweeps/${run.sweep}`" class="tag">sweep {{ run.sweep }}</RouterLink>
        <span v-for="tag in run.tags" :key="tag" class="tag">{{ tag }}</span>
      </div>
      <p v-if="run.error || run.notes" class="hint clipped" :title="run.error ?? run.notes">
        {{ run.error ?? run.notes }}
      </p>
    </th>
    <template v-for="({ key, field }, place) in columns" :key="key">
      <td v-if="key === 'status'"><StatusBadge :status="run.status" /></td>
      <td v-else-if="key === 'progress'" class="progress nowrap">
        <template v-if="isActive(run.status)">
          <ProgressBar :share="run.progress" :label="`Progress of ${run.name}`" />
          <span v-if="run.timeLeft" class="hint">{{ formatTimeLeft(run.timeLeft) }} left</span>
        </template>
        <span v-else-if="run.kind === 'logs'" class="muted">curves only</span>
        <span v-else-if="run.status === 'finished'" class="muted">{{ plural(run.foldCount, 'fold') }}</span>
        <span v-else class="muted">{{ describeFoldsDone(run).replace(/ done$/, '') }}</span>
      </td>
      <td v-else-if="key === 'sparkline'"><LossSparkline :values="run.sparkline" /></td>
      <td v-else-if="key === 'created'" class="number muted">{{ formatMoment(run.createdAt) }}</td>
      <td
        v-else-if="field?.section === 'Score'"
        class="number"
        :class="{ muted: run.status !== 'finished' }"
        :title="`Over ${plural(run.finishedFolds, 'finished fold')}`"
      >
        <LeakMark v-if="run.finishedFolds > 0" :leaks="run.leaks" />{{
          key === MAIN_SCORE ? formatMainScore(run.summary, columns[place]) : formatValue(run, key)
        }}
        <p v-if="chanceUnder(run, key)" class="hint">chance {{ chanceUnder(run, key) }}</p>
        <p v-if="key === MAIN_SCORE && formatLead(run)" class="hint">{{ formatLead(run) }}</p>
      </td>
      <td v-else class="short clipped" :class="{ number: field?.type === 'number' }" :title="formatValue(run, key)">
        {{ formatValue(run, key) }}
      </td>
    </template>
  </tr>
</template>

<style scoped>
tr {
  height: 46px;
}
.tick {
  width: 1%;
  padding-right: 0;
}
.star {
  padding-left: 10px;
}
.name .row {
  /* Links that wrap stay 24 px apart, centre to centre, as WCAG asks of targets. */
  gap: 5px 8px;
}
.name {
  width: 34%;
  min-width: 160px;
  max-width: 0;
  font-weight: 500;
  overflow-wrap: anywhere;
}
.name p,
.tag {
  font-weight: 400;
}
.progress {
  min-width: 130px;
}
.short {
  max-width: 140px;
}
</style>
