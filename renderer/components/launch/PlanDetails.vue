<script setup lang="ts">
import { computed } from 'vue'
import { isNetwork } from '#shared/experiment/network'
import { formatCount, listSome, plural } from '#shared/format'
import { describeRuntime, describeScore, describeSize } from '#shared/runs/describe'
import { describeFolds } from '#shared/runs/describe-folds'
import type { Plan } from '#shared/runs/run'
import type { SweepPlan } from '#shared/sweep/sweep'
import { kindFactsOf } from '#shared/tasks/index'
import FoldName from '../base/FoldName.vue'

/** With `trials`, the plan is that of the first. */
const { plan } = defineProps<{ plan: Plan; trials?: SweepPlan['trials'] }>()
const hasValidation = computed(() => isNetwork(plan.settings) || plan.folds.some(({ sizes }) => sizes.validation > 0))
</script>

<template>
  <template v-if="trials">
    <p>
      <b>{{ plural(trials.length, 'trial') }}</b>. {{ describeFolds(plan.settings) }}, where each fold picks its best
      trial on a part of its own training data.
    </p>
    <ul class="scrolls hint trials" tabindex="0" aria-label="Trials">
      <li v-for="({ name }, index) in trials" :key="index">{{ name }}</li>
    </ul>
  </template>
  <p v-else>{{ describeScore(plan.settings) }}</p>
  <div class="scrolls" tabindex="0">
    <table aria-label="Samples in each fold">
      <thead>
        <tr>
          <th>{{ kindFactsOf(plan.settings).noun }}</th>
          <th class="number">Train</th>
          <th v-if="hasValidation" class="number">Validation</th>
          <th class="number">Held out</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="(fold, index) in plan.folds" :key="index">
          <th scope="row"><FoldName :fold="fold" :index="index" :repeats="plan.settings.split.repeats" /></th>
          <td class="number">{{ formatCount(fold.sizes.train) }}</td>
          <td v-if="hasValidation" class="number">{{ formatCount(fold.sizes.validation) }}</td>
          <td class="number" :title="listSome(fold.heldOutGroups, 20, fold.heldOutGroupCount)">
            {{ formatCount(fold.sizes.heldOut) }}
          </td>
        </tr>
      </tbody>
    </table>
  </div>
  <p v-if="plan.folds[0].sizes.test > 0">The fixed test set has {{ plural(plan.folds[0].sizes.test, 'sample') }}.</p>
  <p class="hint">
    {{ trials ? '' : `${describeSize(plan).replace(/^./, (first) => first.toUpperCase())}. `
    }}{{ describeRuntime(plan.runtime) }}.
  </p>
</template>

<style scoped>
.scrolls {
  max-height: 340px;
}
.trials {
  max-height: 130px;
  overflow-wrap: anywhere;
}
</style>
