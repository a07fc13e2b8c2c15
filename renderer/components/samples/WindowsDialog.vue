<script setup lang="ts">
import { computed, ref } from 'vue'
import type { CallOptions } from '#shared/api/transport'
import { describeWindows, WINDOWS_FILES } from '#shared/exchange/windows'
import type { Draft } from '#shared/experiment/settings'
import { foldTitle, type Plan } from '#shared/runs/run'
import { usesSetting } from '#shared/tasks/index'
import { api } from '../../api/connection'
import WriteDialog from '../exchange/WriteDialog.vue'

const { experiment, plan } = defineProps<{ experiment: Draft; plan: Plan }>()
const emit = defineEmits<{ close: [] }>()
const hasArrays = computed(() => usesSetting(plan.settings, 'preprocess'))
const isFitted = computed(() => ['standardize', 'per-feature'].includes(plan.settings.preprocess.normalize))
const onlyFolds = ref(!hasArrays.value)
const fold = ref<number>()

async function write(path: string, options: CallOptions): Promise<string> {
  const written = await api.writeWindows({ experiment, path, fold: fold.value, onlyFolds: onlyFolds.value }, options)
  return [...describeWindows(written), 'To score your predictions, choose Import above the list of runs.'].join('\n')
}
</script>

<template>
  <WriteDialog
    title="Folds and samples for your own code"
    :name="hasArrays ? 'windows' : 'folds'"
    :write="write"
    @close="emit('close')"
  >
    <p class="muted">
      Nothing is trained. A script in any language reads the folds from <code>{{ WINDOWS_FILES.splits }}</code><template
        v-if="!onlyFolds"
      >
        and the samples from <code>{{ WINDOWS_FILES.signals }}</code></template
      >, and its predictions come back through Import.
    </p>
    <label v-if="hasArrays" class="labelled"
      >Write<select v-model="onlyFolds">
        <option :value="false">The folds and the prepared samples</option>
        <option :value="true">Only the folds</option>
      </select></label
    >
    <label class="labelled"
      >For<select v-model="fold">
        <option :value="undefined">Every fold{{ isFitted && !onlyFolds ? ', not normalised' : '' }}</option>
        <option v-for="index in plan.folds.keys()" :key="index" :value="index">
          {{ foldTitle(index) }}{{ isFitted && !onlyFolds ? ', normalised by its training samples' : '' }}
        </option>
      </select></label
    >
  </WriteDialog>
</template>
