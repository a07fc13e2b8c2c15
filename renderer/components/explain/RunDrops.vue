<script setup lang="ts">
import { computed } from 'vue'
import type { ExplainedPart, Explanation } from '#shared/explain/explanation'
import { describeFindings, describeMethod, dropTitle, kindsIn, partTitle, READING_ADVICE } from '#shared/explain/words'
import { useAddressFlag } from '../../composables/address'
import { extentOf, inShownOrder, isRanked } from './bars'
import DropBars from './DropBars.vue'
import RegionMap from './RegionMap.vue'

const { explanation } = defineProps<{ explanation: Explanation }>()
/** A score that no part moves has nothing to show. */
const showsLoss = useAddressFlag(
  'loss',
  kindsIn(explanation).every((kind) => explanation[kind][0].drop <= 0),
)
const measure = computed(() => dropTitle(showsLoss.value ? 'loss' : explanation.metric))

const asShown = <Part extends ExplainedPart>(parts: readonly Part[]): Part[] =>
  parts.map((part) => (showsLoss.value ? { ...part, drop: part.lossRise, sd: part.lossSd } : part))
const plots = computed(() =>
  kindsIn(explanation).map((kind) => ({ kind, bars: inShownOrder(kind, asShown(explanation[kind])) })),
)
const extent = computed(() => extentOf(plots.value.flatMap(({ bars }) => bars)))
</script>

<template>
  <div class="row">
    <p class="grow">{{ describeFindings(explanation) }}</p>
    <label v-if="explanation.metric !== 'loss'" class="row hint"
      ><input v-model="showsLoss" type="checkbox" />Show the loss</label
    >
  </div>
  <div class="plots">
    <RegionMap
      v-if="explanation.regions.length > 0"
      :regions="asShown(explanation.regions)"
      :label="`${measure}, over the regions of an image`"
    />
    <DropBars
      v-for="{ kind, bars } in plots"
      :key="kind"
      :bars="bars"
      :extent="extent"
      :title="partTitle(explanation, kind)"
      :measure="measure"
      :is-ranked="isRanked(kind)"
    />
  </div>
  <p class="hint">
    {{ describeMethod(explanation) }}
    <template v-if="explanation.folds > 1">Lines show the standard deviation over folds.</template>
    {{ explanation.notes.join(' ') }} {{ READING_ADVICE }}
  </p>
</template>
