<script setup lang="ts">
import PredictFields from '../components/ship/PredictFields.vue'
import { lastOutcome, usePrediction } from '../components/ship/prediction'
import PredictionResult from '../components/ship/PredictionResult.vue'
import { saveAs } from '../composables/display'

const predicting = usePrediction({ outcome: lastOutcome })
const { prediction, isBusy, isReady, predict, cancel } = predicting
</script>

<template>
  <div class="view">
    <h1>Predict</h1>
    <section class="card stack" aria-label="Model and input">
      <PredictFields :predicting="predicting" />
      <div class="row">
        <button type="button" :class="{ primary: !prediction }" :disabled="!isReady" @click="predict">
          {{ isBusy ? 'Predicting…' : 'Predict' }}
        </button>
        <button v-if="isBusy" type="button" @click="cancel">Cancel</button>
      </div>
    </section>
    <section v-if="prediction" class="stack">
      <div class="row">
        <div class="grow">
          <h2>Predictions</h2>
          <p class="hint path">For {{ lastOutcome?.path }}</p>
        </div>
        <button type="button" class="primary" @click="saveAs('predictions.csv', prediction.csv)">Save as CSV</button>
      </div>
      <PredictionResult :prediction="prediction" />
    </section>
    <div v-else-if="!isBusy" class="card stack empty">
      <h2>Apply a model to new data</h2>
      <p>
        Choose a folder that Export… has written, here or on another machine, and data with or without labels. A
        recording is predicted from start to end. A run of your own needs no export: open it under
        <RouterLink to="/runs">Runs</RouterLink>, and press Predict… there.
      </p>
    </div>
  </div>
</template>

<style scoped>
.path {
  overflow-wrap: anywhere;
}
p a {
  text-decoration: underline;
}
</style>
