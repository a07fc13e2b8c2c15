<script setup lang="ts">
import { computed, onUnmounted, watch } from 'vue'
import type { Run } from '#shared/runs/run'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import QueryState from '../base/QueryState.vue'
import CurveCard from './CurveCard.vue'
import PermutationCard from './PermutationCard.vue'
import { workOf } from './work'

const LOOK_EVERY_MS = 2500

const { run } = defineProps<{ run: Run }>()
const query = useQuery(() => ({ id: run.id }), api.readRetraining, { keepPrevious: true })
const busy = computed(() =>
  (['permutation', 'learningCurve'] as const).filter((kind) => workOf(run.id, kind).isBusy.value),
)
watch([() => busy.value.length, () => run.status], query.reload)

// What is found goes into files, whose changes the workspace does not announce.
const timer = setInterval(() => {
  if (busy.value.length > 0 && !query.isPending.value && !document.hidden) query.reload()
}, LOOK_EVERY_MS)
onUnmounted(() => clearInterval(timer))
</script>

<template>
  <QueryState v-slot="{ value }" :query="query">
    <template v-if="value.metric">
      <PermutationCard
        :key="`${run.id} test`"
        :run="run"
        :test="value.permutation"
        :leading="value.metric"
        :seconds="value.seconds"
      />
      <CurveCard
        :key="`${run.id} curve`"
        :run="run"
        :curve="value.learningCurve"
        :leading="value.metric"
        :seconds="value.seconds"
      />
    </template>
    <section v-else class="card stack empty">
      <p>{{ value.whyNot }}</p>
    </section>
  </QueryState>
</template>
