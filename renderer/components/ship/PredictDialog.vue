<script setup lang="ts">
import type { Run } from '#shared/runs/run'
import { saveAs } from '../../composables/display'
import { droppedPath } from '../../composables/opening'
import { viewOf } from '../../tasks'
import ModalDialog from '../base/ModalDialog.vue'
import PredictFields from './PredictFields.vue'
import { usePrediction } from './prediction'
import PredictionResult from './PredictionResult.vue'

/** With a run's models or, without one, with an exported folder. */
const { run, folder } = defineProps<{ run?: Run; folder?: string }>()
const emit = defineEmits<{ close: [] }>()
const predicting = usePrediction({ run, exported: folder })
const { form, trained, prediction, isBusy, isReady, predict } = predicting
</script>

<template>
  <ModalDialog
    title="Predict"
    :class="{ broad: prediction?.timeline }"
    wide
    :is-done="prediction !== undefined"
    @close="emit('close')"
    @drop="form.data = droppedPath($event) ?? form.data"
  >
    <PredictionResult v-if="prediction" :prediction="prediction" />
    <template v-else>
      <p class="muted">
        Applies a trained model to new data, with or without labels{{
          trained ? `, and gives ${viewOf(trained).prediction}` : ''
        }}.
      </p>
      <PredictFields :predicting="predicting" />
    </template>
    <template #action>
      <button v-if="prediction" type="button" class="primary" @click="saveAs('predictions.csv', prediction.csv)">
        Save as CSV
      </button>
      <button v-else type="button" class="primary" :disabled="!isReady" @click="predict">
        {{ isBusy ? 'Predicting…' : 'Predict' }}
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
dialog.card.broad {
  width: 1200px;
}
</style>
