<script setup lang="ts">
import { computed } from 'vue'
import type { Parsed } from '#shared/api/contract'
import type { Explanation, PartKind } from '#shared/explain/explanation'
import type { SampleExplanation } from '#shared/explain/sample'
import { describeSample, dropTitle, kindsIn, partTitle } from '#shared/explain/words'
import { plural } from '#shared/format'
import { foldTitle, type Run } from '#shared/runs/run'
import { api } from '../../api/connection'
import { useAddressIndex } from '../../composables/address'
import { useQuery } from '../../composables/useQuery'
import CountField from '../base/CountField.vue'
import QueryState from '../base/QueryState.vue'
import { extentOf, inShownOrder, isRanked, type Bar } from './bars'
import DropBars from './DropBars.vue'
import RegionMap from './RegionMap.vue'
import SampleTraces from './SampleTraces.vue'

const { run, explanation } = defineProps<{ run: Run; explanation: Explanation }>()
const asked = useAddressIndex('explained', undefined)
const request = (): Parsed<'explainSample'> => ({
  id: run.id,
  sample: asked.value,
  channelSwap: explanation.channelSwap,
  stretches: explanation.options.stretches,
  bands: explanation.options.bands,
})
const query = useQuery(request, api.explainSample, { keepPrevious: true, debounceMs: 200 })
const shown = computed(() => query.value.value)
const typed = computed({
  get: () => asked.value ?? shown.value?.sample,
  // An emptied field is about to be typed in, so the sample stays.
  set: (sample) => (asked.value = sample ?? asked.value),
})

/** The buttons stay enabled, so that they keep the focus. */
function step(to: 'previous' | 'next'): void {
  asked.value = shown.value?.[to] ?? asked.value
}

function barsOf(found: SampleExplanation, kind: PartKind): Bar[] {
  const parts: SampleExplanation['channels'] = found[kind]
  return inShownOrder(
    kind,
    parts.map(({ name, index, drop, value }) => ({
      name: value === undefined ? name : `${name} = ${value}`,
      index,
      drop,
    })),
  )
}
const extentIn = (found: SampleExplanation): [number, number] =>
  extentOf(kindsIn(found).flatMap((kind): Bar[] => found[kind]))
</script>

<template>
  <section class="card stack" aria-label="One sample">
    <div class="row">
      <h3 class="grow">What counted in one sample</h3>
      <span class="hint" role="status">{{ query.isPending.value && shown ? 'Measuring…' : '' }}</span>
      <CountField v-model="typed" when-empty="" label="Sample" :least="0" :most="(run.test ?? run.data).samples - 1" />
      <button type="button" :aria-disabled="typeof shown?.previous !== 'number'" @click="step('previous')">
        Previous
      </button>
      <button type="button" :aria-disabled="typeof shown?.next !== 'number'" @click="step('next')">Next</button>
    </div>
    <QueryState v-slot="{ value }" :query="query" loading="Running the model on this sample…">
      <p>{{ describeSample(value) }}</p>
      <SampleTraces v-if="value.traces.length > 0" :found="value" />
      <div class="plots">
        <RegionMap
          v-if="value.picture"
          :regions="value.regions"
          :picture="value.picture"
          :colours="value.colours"
          :label="`Sample ${value.sample}, with the regions that counted`"
        />
        <DropBars
          v-for="kind in kindsIn(value)"
          :key="kind"
          :bars="barsOf(value, kind)"
          :extent="extentIn(value)"
          :title="partTitle(value, kind)"
          :measure="`${dropTitle('loss')} of this sample`"
          :is-ranked="isRanked(kind)"
        />
      </div>
      <p class="hint">
        By the model of {{ foldTitle(value.fold).toLowerCase() }}, with the parts of
        {{ plural(value.donors, 'other sample') }}. A part with a rise below 0 led it astray.
      </p>
    </QueryState>
  </section>
</template>
