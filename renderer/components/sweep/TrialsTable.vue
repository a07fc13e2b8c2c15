<script setup lang="ts">
import { formatSpread, plural } from '#shared/format'
import { stateOf } from '#shared/runs/state'
import { metricWords } from '#shared/scores/metrics'
import { RANKING_NOTE, type Sweep } from '#shared/sweep/sweep'
import LeakMark from '../base/LeakMark.vue'
import ProgressBar from '../base/ProgressBar.vue'
import StatusBadge from '../base/StatusBadge.vue'

defineProps<{ sweep: Sweep }>()
const focused = defineModel<string | undefined>('focused', { required: true })
</script>

<template>
  <section class="card scrolls">
    <h3>Trials</h3>
    <p class="hint">{{ RANKING_NOTE }}</p>
    <table aria-label="Trials">
      <thead>
        <tr>
          <th>Rank</th>
          <th>Trial</th>
          <th colspan="2">Status</th>
          <th class="number">Inner {{ metricWords(sweep.design.metric) }}</th>
          <th class="number">Held out</th>
        </tr>
      </thead>
      <tbody @pointerleave="focused = undefined" @focusout="focused = undefined">
        <tr
          v-for="trial in sweep.trials"
          :key="trial.id"
          :class="{ focused: trial.id === focused }"
          @pointerenter="focused = trial.id"
          @focusin="focused = trial.id"
        >
          <td class="muted rank">{{ trial.rank ?? '–' }}</td>
          <th scope="row">
            <RouterLink :to="`/runs/${trial.id}`">{{ trial.name }}</RouterLink>
          </th>
          <td class="rank"><StatusBadge :status="stateOf(trial)" /></td>
          <td class="lane hint">
            <ProgressBar
              v-if="trial.status === 'running'"
              :share="trial.progress"
              :label="`Progress of ${trial.name}`"
            />
            <template v-else-if="trial.foldsBehind > 0">{{ plural(trial.foldsBehind, 'fold') }} ended early</template>
          </td>
          <td class="number" :class="{ muted: trial.rank === null }">
            {{ formatSpread(trial.validation, sweep.design.metric) }}
          </td>
          <td class="number muted">
            <LeakMark :leaks="trial.leaks" />{{ formatSpread(trial.summary[sweep.design.metric], sweep.design.metric) }}
          </td>
        </tr>
      </tbody>
    </table>
  </section>
</template>

<style scoped>
.rank {
  width: 1%;
}
.lane {
  width: 18%;
}
tbody th {
  overflow-wrap: anywhere;
}
.focused {
  background: var(--page);
}
</style>
