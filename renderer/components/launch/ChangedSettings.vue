<script setup lang="ts">
// The settings that differ from the defaults, since their fields may be folded away.
import { computed } from 'vue'
import { usualTasksFor, isOfNetworks } from '#shared/experiment/applies'
import { PATH_KEYS, SETTINGS, valueAt, valueToText, type Setting } from '#shared/experiment/settings'
import { lastPartOf } from '#shared/paths'
import { SWEEP_SETTINGS } from '#shared/sweep/options'
import { valuesToText } from '#shared/sweep/text'
import { changeSetting, dataset, draft } from '../../composables/draft'
import { stopVarying, varied } from '../../composables/sweep-draft'
import { isOfReading, reveal } from '../form/attention'

const emit = defineEmits<{ reset: [] }>()

function isChanged({ key, default: usual }: Setting): boolean {
  const value = valueAt(draft.value, key)
  if (value === undefined || key === 'data.path' || key === 'sweep.vary' || varied.value.has(key)) return false
  if (key === 'task') return value !== usualTasksFor(dataset.value ?? {})[0]
  // To give a network's setting asks for a network, even at its default.
  return value !== usual || (isOfNetworks(key) && valueAt(draft.value, 'model.name') === undefined)
}

const textOf = (value: unknown): string => (value === true ? 'on' : valueToText(value))

/** The end of a path tells most, and would be cut off. */
const shortOf = (key: string, text: string): string => (PATH_KEYS.some((own) => own === key) ? lastPartOf(text) : text)

const changes = computed(() => [
  ...SETTINGS.filter(({ key }) => varied.value.has(key)).map(({ key, title, kind }) => ({
    key: `sweep.vary.${key}`,
    title,
    text: `tries ${valuesToText(kind, varied.value.get(key))}`,
    reset: () => stopVarying(key),
  })),
  ...[...SETTINGS, ...SWEEP_SETTINGS].filter(isChanged).map(({ key, title }) => ({
    key,
    title,
    text: textOf(valueAt(draft.value, key)),
    reset: () => changeSetting(key, undefined),
  })),
])

function putBack(reset: () => void): void {
  reset()
  emit('reset')
}
</script>

<template>
  <div v-if="changes.length > 0" class="changes">
    <h3 id="changed-settings" class="hint">Changed from the defaults</h3>
    <ul aria-labelledby="changed-settings">
      <li v-for="{ key, title, text, reset } in changes" :key="key">
        <span v-if="isOfReading(key)" class="grow clipped" :title="text">{{ title }}: {{ shortOf(key, text) }}</span>
        <button v-else type="button" class="plain link grow clipped" :title="text" @click="reveal(key)">
          {{ title }}: <span class="value">{{ shortOf(key, text) }}</span>
        </button>
        <button type="button" class="plain reset" @click="putBack(reset)">
          <span aria-hidden="true" title="Back to the default">×</span><span class="unseen">Reset {{ title }}</span>
        </button>
      </li>
    </ul>
  </div>
</template>

<style scoped>
.changes {
  padding-top: 10px;
  border-top: 1px solid var(--line);
}
li {
  position: relative;
  display: flex;
  align-items: center;
  gap: 4px;
}
li > button {
  min-height: 24px;
}
.value {
  color: var(--text);
}
li > button.plain.reset:enabled {
  width: 24px;
  color: var(--muted);
  text-align: center;
}
</style>
