<script setup lang="ts">
import { computed, type WritableComputedRef } from 'vue'
import type { Result } from '#shared/api/contract'
import { useAddressChoice, useAddressIndex } from '../../../composables/address'
import { fromBase64, saveAs } from '../../../composables/display'
import SketchView from '../../data/SketchView.vue'
import LayerFigure from './LayerFigure.vue'
import PageSelect from './PageSelect.vue'
import { pagesOf, tensorOf, type Cut } from './values'

const PARTS = { output: 'Output', gradient: 'Gradient of the loss' }
const SIDES = ['Depth', 'Height', 'Width']

/** `fileStem` begins the names of the saved files. */
const { probe, layer } = defineProps<{ probe: Result<'probeLayer'>; layer: string; fileStem: string }>()

const tensors = computed(() => ({ output: tensorOf(probe.output), gradient: tensorOf(probe.gradient) }))
const input = computed(() => (probe.input && layer !== 'input' ? tensorOf(probe.input) : undefined))
const pages = computed(() => pagesOf(tensors.value.output))
const inputPages = computed(() => (input.value ? pagesOf(input.value) : []))

/** An index in the address, which is `usual` while it is not below `count`. */
function useIndexBelow(name: string, count: () => number, usual = (): number => 0): WritableComputedRef<number> {
  const named = useAddressIndex(name, undefined)
  return computed({
    get: () => (named.value !== undefined && named.value < count() ? named.value : usual()),
    set: (index) => (named.value = index),
  })
}
const page = useIndexBelow('channels', () => pages.value.length)
const inputPage = useIndexBelow('inputs', () => inputPages.value.length)

/** Slices are counted in the input, so that the same place stays in view from layer to layer. */
const volume = computed(() => [input.value, tensors.value.output].find((own) => own?.axes.length === 4))
const namedSide = useAddressChoice('along', () => SIDES)
const side = computed({ get: () => namedSide.value ?? SIDES[0], set: (name) => (namedSide.value = name) })
const axis = computed(() => 1 + SIDES.indexOf(side.value))
const slices = computed(() => volume.value?.axes[axis.value].size ?? 1)
const slice = useIndexBelow(
  'slice',
  () => slices.value,
  () => Math.floor(slices.value / 2),
)
const cut = computed((): Cut => ({ axis: axis.value, share: (slice.value + 0.5) / slices.value }))

const hasNames = computed(() =>
  [input.value, tensors.value.output].some((own) => own?.axes[0].names?.some((name) => name.length > 7)),
)
</script>

<template>
  <div class="stack" :class="{ hasNames }">
    <figure v-if="probe.turns">
      <figcaption>Input</figcaption>
      <ol class="turns scrolls muted" tabindex="0" aria-label="Turns">
        <li v-for="(turn, index) in probe.turns" :key="index">{{ turn }}</li>
      </ol>
    </figure>
    <figure v-else-if="probe.plot?.picture" class="picture">
      <figcaption>{{ input ? 'Input' : 'The picture as it was read' }}</figcaption>
      <SketchView :sketch="probe.plot" :label="`Sample ${probe.plot.sample}`" />
    </figure>
    <LayerFigure v-else-if="input" title="Input" :tensor="input" :places="inputPages[inputPage]" :cut="cut" is-data>
      <PageSelect v-model="inputPage" :axis="input.axes[0]" :pages="inputPages" />
    </LayerFigure>
    <div v-if="volume" class="row hint">
      <select v-model="side" class="snug" aria-label="Slice along">
        <option v-for="name in SIDES" :key="name">{{ name }}</option>
      </select>
      <input v-model.number="slice" class="grow" type="range" min="0" :max="slices - 1" aria-label="Slice" />
      <span class="slice">{{ slice }}</span>
    </div>
    <LayerFigure
      v-for="(title, part) in PARTS"
      :key="part"
      :title="title"
      :tensor="tensors[part]"
      :places="pages[page]"
      :cut="cut"
      :is-data="layer === 'input' && part === 'output'"
    >
      <PageSelect v-if="part === 'output'" v-model="page" :axis="tensors.output.axes[0]" :pages="pages" />
      <button
        type="button"
        :aria-label="`Save .npy of the ${part}`"
        @click="saveAs(`${fileStem}-${part}.npy`, fromBase64(probe[part].npy))"
      >
        Save .npy
      </button>
    </LayerFigure>
  </div>
</template>

<style scoped>
.hasNames {
  --names: 134px;
}
button {
  padding-block: 2px;
}
.turns {
  max-height: 120px;
  margin: 0;
  overflow-wrap: anywhere;
}
.picture :deep(canvas) {
  width: auto;
  max-width: 100%;
  height: 128px;
}
.row input.grow {
  padding: 0;
}
.slice {
  min-width: 3ch;
}
</style>
