<script setup lang="ts">
import { computed } from 'vue'
import NoticeBox from '../base/NoticeBox.vue'
import { useAnalysis } from './analysis'
import { describeRescoring } from './rescoring'

const emit = defineEmits<{ undone: [] }>()
const { options, query } = useAnalysis()
const words = computed(() => describeRescoring(options.value))
const isMerged = computed(() => Object.keys(options.value.merge ?? {}).length > 0)

function undo(): void {
  options.value = {}
  emit('undone')
}
</script>

<template>
  <NoticeBox v-if="words" kind="warning">
    <div class="row">
      <p class="grow" role="status">
        <b>{{ query.isPending.value ? 'Scoring again' : 'Scored' }} with your choice of classes: {{ words }}.</b>
        It holds for the score, Results and the report. The list of runs, saved predictions, the other tabs and the
        model keep the run's own.
      </p>
      <button type="button" @click="undo">{{ isMerged ? 'Undo the merge' : 'Undo the choice' }}</button>
    </div>
  </NoticeBox>
</template>

<style scoped>
p {
  white-space: normal;
}
</style>
