<script setup lang="ts">
import { computed } from 'vue'
import { formatInterval, formatMetric, formatSpread } from '#shared/format'
import { isUnscored, type ScoredRun } from '#shared/runs/run'
import { metricWords } from '#shared/scores/metrics'
import { viewOf } from '../../tasks'
import LeakMark from '../base/LeakMark.vue'
import { useAnalysis } from '../results/analysis'
import { answerOf } from './answer'
import NextStep from './NextStep.vue'
import { describeAgainstChance, describeScope } from './words'

/** It has finished. */
const { run } = defineProps<{ run: ScoredRun }>()
const emit = defineEmits<{ open: [tab: string] }>()
const { query, current, asShown } = useAnalysis()
const answer = computed(() => answerOf(asShown(run), current.value))
/** The one in the list of runs, which a merge of classes does not change. */
const ownFigure = computed(() => answerOf(run, undefined).figure)
const isAwaited = computed(() => answer.value.interval === undefined && query.isPending.value)

const intervalText = computed(() => {
  const { interval, metric } = answer.value
  if (interval) return formatInterval(interval, metric)
  return isAwaited.value ? '…' : 'None'
})
const meaning = computed(() => {
  const { score, metric, noun } = answer.value
  return score === null
    ? 'The score is undefined.'
    : viewOf(run.settings).meaningOf({ score, metric, noun }, asShown(run))
})
</script>

<template>
  <section class="card stack" aria-label="Summary">
    <template v-if="isUnscored(run)">
      <div v-if="run.kind === 'trained' && run.refit">
        <h2 class="hint">
          Held-out {{ metricWords(answer.metric) }} of
          <RouterLink :to="`/runs/${run.refit.of}`">run {{ run.refit.of }}</RouterLink>
        </h2>
        <p class="figure">
          {{ formatSpread(run.refit.summary[answer.metric], answer.metric) }}<LeakMark :leaks="run.leaks" />
        </p>
      </div>
      <p>Nothing was held out, so this run has no score or interval of its own.</p>
    </template>
    <template v-else>
      <div class="figures">
        <div>
          <h2 class="hint">{{ answer.title }}</h2>
          <p class="figure">{{ answer.figure }}<LeakMark :leaks="run.leaks" /></p>
          <p class="hint">{{ answer.figureNote }}</p>
          <p v-if="ownFigure !== answer.figure" class="hint">With its own classes: {{ ownFigure }}.</p>
        </div>
        <div>
          <h2 class="hint">95% interval</h2>
          <p class="beside">{{ intervalText }}</p>
          <p class="hint">{{ answer.interval === undefined ? query.error.value : answer.intervalNote }}</p>
        </div>
        <div>
          <h2 class="hint">Chance</h2>
          <p class="beside">{{ answer.chance === null ? 'None' : formatMetric(answer.metric, answer.chance) }}</p>
          <p class="hint">
            {{ answer.chance === null ? 'No such level is known for this score.' : 'The score of a blind guess.' }}
          </p>
        </div>
      </div>
      <p class="meaning">
        {{ meaning }}
        <span :class="{ doubt: answer.beatsChance === false }">{{ describeAgainstChance(answer) }}</span>
        {{ ' ' }}<span :class="{ doubt: run.leaks.length > 0 }">{{ describeScope(run) }}</span>
      </p>
    </template>
    <div class="next"><NextStep v-if="!isAwaited" :run="run" :answer="answer" @open="emit('open', $event)" /></div>
  </section>
</template>

<style scoped>
.figures {
  display: flex;
  flex-wrap: wrap;
  gap: 8px 48px;
}
/* The notes wrap before the figures do. */
.figures > div {
  flex: 1 1 min-content;
  max-width: max-content;
}
.figures .hint {
  max-width: 340px;
}
h2 {
  font-weight: 500;
}
h2 a {
  text-decoration: underline;
}
.figure,
.beside {
  line-height: 40px;
  white-space: nowrap;
}
.beside {
  font-size: var(--title);
  font-variant-numeric: tabular-nums;
}
.meaning {
  max-width: 110ch;
}
.doubt {
  color: var(--warn);
  font-weight: 500;
}
/* The room is kept, so that the tabs do not move when the button comes. */
.next {
  display: grid;
  gap: 8px;
  min-height: 32px;
}
</style>
