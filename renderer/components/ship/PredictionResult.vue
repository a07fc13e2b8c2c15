<script setup lang="ts">
import { describeThreshold } from '#shared/prediction/text'
import type { Prediction } from '#shared/runs/export'
import { summarisePrediction } from '#shared/tasks/reports'
import WarningList from '../base/WarningList.vue'
import BalanceBars from '../data/BalanceBars.vue'
import TimelineCard from '../timeline/TimelineCard.vue'
import VerdictTable from './VerdictTable.vue'

defineProps<{ prediction: Prediction }>()
</script>

<template>
  <p role="status">
    {{ summarisePrediction(prediction) }} {{ prediction.decision && describeThreshold(prediction.decision) }}
  </p>
  <WarningList :warnings="prediction.warnings" />
  <VerdictTable v-if="prediction.bySubject" :by-subject="prediction.bySubject" />
  <TimelineCard v-if="prediction.timeline" :timeline="prediction.timeline" />
  <template v-else-if="prediction.counts.length > 0">
    <h3>How often each is predicted</h3>
    <BalanceBars :tallies="prediction.counts" />
  </template>
  <p v-if="prediction.notes.length > 0" class="hint">{{ prediction.notes.join(' ') }}</p>
</template>
