<script setup lang="ts">
import { formatTimeLeft, plural } from '#shared/format'
import { byName } from '#shared/order'
import { describeFoldsDone } from '#shared/runs/describe'
import { formatValue, type ListedRun } from '#shared/runs/history'
import { isActive } from '#shared/runs/run'
import { stateOf } from '#shared/runs/state'
import { formatMoment } from '../../composables/display'
import type { Column } from '../../composables/history'
import ProgressBar from '../base/ProgressBar.vue'
import StatusBadge from '../base/StatusBadge.vue'
import StarButton from '../run/StarButton.vue'
import LossSparkline from './LossSparkline.vue'
import ScoreCell from './ScoreCell.vue'

const { run, shorteners } = defineProps<{
  run: ListedRun
  /** What tells it from the other rows. */
  name: string
  columns: readonly Column[]
  /** For each column of text, by its key. */
  shorteners: Partial<Record<string, (text: string) => string>>
}>()
defineSlots<{ default(): unknown }>()

const textOf = (key: string): string => shorteners[key]?.(formatValue(run, key)) ?? formatValue(run, key)

/** The day above the time, since both side by side would push the table out of its card. */
const momentInLines = (time: number): string[] => formatMoment(time).split(/, (?=[^,]*$)/)
</script>

<template>
  <tr>
    <td class="tick"><slot /></td>
    <td class="tick star"><StarButton :run="run" /></td>
    <th scope="row" class="name">
      <div class="row">
        <RouterLink :to="`/runs/${run.id}`" :title="run.name">{{ name }}</RouterLink>
        <RouterLink v-if="run.sweep" :to="`/sweeps/${run.sweep}`" class="tag">sweep {{ run.sweep }}</RouterLink>
        <span v-for="tag in run.tags.toSorted(byName)" :key="tag" class="tag">{{ tag }}</span>
      </div>
      <p v-if="run.error || run.notes" class="hint clipped" :title="run.error ?? run.notes">
        {{ run.error ?? run.notes }}
      </p>
    </th>
    <template v-for="column in columns" :key="column.key">
      <td v-if="column.key === 'status'"><StatusBadge :status="stateOf(run)" /></td>
      <td v-else-if="column.key === 'progress'" :class="{ nowrap: run.status === 'finished' }">
        <template v-if="isActive(run.status)">
          <ProgressBar :share="run.progress" :label="`Progress of ${name}`" />
          <span v-if="run.timeLeft" class="hint">{{ formatTimeLeft(run.timeLeft) }} left</span>
        </template>
        <span v-else-if="run.kind === 'logs'" class="muted">curves only</span>
        <span v-else-if="run.status === 'finished'" class="muted">{{ plural(run.foldCount, 'fold') }}</span>
        <span v-else class="muted">{{ describeFoldsDone(run).replace(/ done$/, '') }}</span>
      </td>
      <td v-else-if="column.key === 'sparkline'"><LossSparkline :values="run.sparkline" /></td>
      <td v-else-if="column.key === 'created'" class="number muted">
        <p v-for="line in momentInLines(run.createdAt)" :key="line">{{ line }}</p>
      </td>
      <ScoreCell v-else-if="column.field?.section === 'Score'" :run="run" :column="column" />
      <td
        v-else
        class="short clipped"
        :class="{ number: column.field?.type === 'number' }"
        :title="formatValue(run, column.key)"
      >
        {{ textOf(column.key) }}
      </td>
    </template>
  </tr>
</template>

<style scoped>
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
  min-width: 140px;
  max-width: 0;
}
.short {
  max-width: 190px;
}
</style>
