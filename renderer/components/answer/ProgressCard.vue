<script setup lang="ts">
import { computed } from 'vue'
import { formatInterval, formatMetric, formatSpread, formatTimeLeft, plural } from '#shared/format'
import { describeRerun } from '#shared/runs/describe'
import { isActive, isUnscored, type ScoredRun } from '#shared/runs/run'
import { describeChance } from '#shared/scores/chance'
import { metricsFor, metricWords } from '#shared/scores/metrics'
import { describeUnitChance, leadOf, unitScoreWords } from '#shared/scores/unit-scores'
import { formatMoment } from '../../composables/display'
import LeakMark from '../base/LeakMark.vue'
import ProgressBar from '../base/ProgressBar.vue'
import { describeMeasuring } from './words'

/** It has not finished. */
const { run } = defineProps<{ run: ScoredRun }>()
const [metric] = metricsFor(run.settings)

const lead = computed(() => leadOf(run))
const soFar = computed(() => (run.kind === 'trained' ? run.soFar?.[metric] : undefined))

const timeLeft = computed(() => {
  if (run.status === 'stopping') return 'Saving…'
  return run.timeLeft ? formatTimeLeft(run.timeLeft) : '–'
})

const finishing = computed(() => {
  if (!run.timeLeft) return ''
  const { seconds, low, high, sure } = run.timeLeft
  const [likeliest, soonest, latest] = [seconds, low, high].map((left) => formatMoment(Date.now() + 1000 * left))
  return sure || soonest === latest ? `Done at about ${likeliest}` : `Done between ${soonest} and ${latest}`
})
</script>

<template>
  <section class="card stack" aria-label="Summary">
    <div v-if="isActive(run.status)">
      <h2 class="hint">Time left{{ run.status === 'queued' ? ', with the runs ahead of it' : '' }}</h2>
      <p class="figure time-left">
        {{ timeLeft }}
      </p>
      <ProgressBar :share="run.progress" label="Progress of the run" />
      <p class="hint finishing">{{ Math.floor(100 * run.progress) }}%{{ finishing && ` · ${finishing}` }}</p>
    </div>
    <div v-if="run.kind === 'trained' && run.refit && isUnscored(run)">
      <h2 class="hint">
        Held-out {{ metricWords(metric) }} of
        <RouterLink :to="`/runs/${run.refit.of}`">run {{ run.refit.of }}</RouterLink>
      </h2>
      <p class="interim">{{ formatSpread(run.refit.summary[metric], metric) }}<LeakMark :leaks="run.leaks" /></p>
    </div>
    <div v-else-if="lead && !isActive(run.status)">
      <h2 class="hint">{{ run.test ? 'Test' : 'Held-out' }} {{ unitScoreWords(lead) }}</h2>
      <p class="figure">{{ formatMetric(lead.metric, lead.metrics[lead.metric]) }}<LeakMark :leaks="run.leaks" /></p>
      <p :class="lead.beatsChance === false ? 'doubt' : 'muted'">
        <template v-if="lead.intervals[lead.metric]"
          >Its 95% interval is {{ formatInterval(lead.intervals[lead.metric] ?? null, lead.metric) }}.</template
        >
        {{ describeUnitChance(lead) }}
      </p>
      <p class="muted">On single samples it is {{ formatMetric(lead.metric, run.pooled?.metrics[lead.metric]) }}.</p>
    </div>
    <div v-else>
      <h2 class="hint">
        {{ `${run.test ? 'Test' : 'Held-out'} ${metricWords(metric)}`
        }}<template v-if="run.finishedFolds === run.foldCount">, as scored earlier</template>
        <template v-else-if="soFar">, with the members so far</template>
        <template v-else>, {{ run.finishedFolds }} of {{ plural(run.foldCount, 'fold') }}</template>
      </h2>
      <p :class="isActive(run.status) ? 'interim' : 'figure'">
        {{ formatSpread(soFar ?? run.summary[metric], metric) }}<LeakMark :leaks="run.leaks" />
      </p>
      <p v-if="describeChance(run, metric)" :class="run.beatsChance === false ? 'doubt' : 'muted'">
        {{ describeChance(run, metric) }}
      </p>
    </div>
    <p class="hint">
      {{ describeMeasuring(run) }}
      <template v-if="run.kind === 'trained' && run.rerunOf">{{ describeRerun(run.rerunOf) }}</template>
    </p>
  </section>
</template>

<style scoped>
.stack {
  gap: 8px;
}
h2 {
  font-weight: 500;
}
.doubt {
  color: var(--warn);
}
.time-left {
  text-wrap: balance;
}
.finishing {
  margin-top: 4px;
}
</style>
