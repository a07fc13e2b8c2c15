<script setup lang="ts">
import { computed } from 'vue'
import { formatSpread, plural } from '#shared/format'
import { stateOf } from '#shared/runs/state'
import { MOST_COMPARED } from '#shared/scores/compare/comparison'
import { metricWords } from '#shared/scores/metrics'
import { RANKING_NOTE, type Sweep, type Trial } from '#shared/sweep/sweep'
import { useAddressList } from '../../composables/address'
import LeakMark from '../base/LeakMark.vue'
import ProgressBar from '../base/ProgressBar.vue'
import StatusBadge from '../base/StatusBadge.vue'
import SortHeading from '../history/SortHeading.vue'
import { comparisonOf } from './comparison'
import { useTrialOrder } from './order'

/** `trials` are those that the brushes let through. */
const { sweep, trials } = defineProps<{ sweep: Sweep; trials: readonly Trial[] }>()
const focused = defineModel<string | undefined>('focused', { required: true })
const order = useTrialOrder()
const ticks = useAddressList('ticked')
const ticked = computed(() => sweep.trials.filter(({ id }) => ticks.value.includes(id)))
</script>

<template>
  <section class="card scrolls">
    <div class="row">
      <div class="grow">
        <h3>Trials{{ trials.length < sweep.trials.length ? `: ${trials.length} of ${sweep.trials.length}` : '' }}</h3>
        <p class="hint">{{ RANKING_NOTE }}</p>
      </div>
      <RouterLink v-if="ticked.length > 1" :to="comparisonOf({ ...sweep, trials: ticked })" class="button"
        >Compare
        {{ ticked.length > MOST_COMPARED ? `the best ${MOST_COMPARED}` : `the ${ticked.length}` }} ticked</RouterLink
      >
    </div>
    <table aria-label="Trials">
      <thead>
        <tr>
          <td />
          <SortHeading v-bind="order.headingOf('rank')">Rank</SortHeading>
          <SortHeading v-bind="order.headingOf('name')">Trial</SortHeading>
          <SortHeading v-bind="order.headingOf('status')" colspan="2">Status</SortHeading>
          <th scope="col" class="number">Inner {{ metricWords(sweep.design.metric) }}</th>
          <th scope="col" class="number">Held out</th>
        </tr>
      </thead>
      <tbody @pointerleave="focused = undefined" @focusout="focused = undefined">
        <tr
          v-for="trial in order.sorted(trials)"
          :key="trial.id"
          :class="{ focused: trial.id === focused }"
          @pointerenter="focused = trial.id"
          @focusin="focused = trial.id"
        >
          <td class="rank">
            <input v-model="ticks" type="checkbox" :value="trial.id" :aria-label="`Tick ${trial.name}`" />
          </td>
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
    <p v-if="trials.length === 0" class="muted">No trial lies between the handles of every axis.</p>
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
