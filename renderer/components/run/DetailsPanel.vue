<script setup lang="ts">
import { isDraft, type Draft } from '#shared/experiment/settings'
import { toYaml } from '#shared/experiment/yaml'
import { describeShape, formatCount, plural } from '#shared/format'
import { describeRuntime, describeVersions } from '#shared/runs/describe'
import type { AnyRun } from '#shared/runs/run'
import { formatMoment } from '../../composables/display'
import AnnotationsForm from './AnnotationsForm.vue'
import WarmStartSummary from './WarmStartSummary.vue'

defineProps<{ run: AnyRun }>()

/** A blend has no optimiser, for instance. */
const withoutEmptySections = (settings: Draft): Draft =>
  Object.fromEntries(Object.entries(settings).filter(([, value]) => !isDraft(value) || Object.keys(value).length > 0))
</script>

<template>
  <div class="pair">
    <div class="stack">
      <AnnotationsForm :key="run.id" :run="run" />
      <WarmStartSummary v-if="run.kind === 'trained' && run.warmStart" class="card" :report="run.warmStart" />
      <dl class="card facts">
        <template
          v-for="(data, title) in run.kind === 'logs'
            ? {}
            : { Data: run.data, 'Test set': run.test, 'Target set': run.kind === 'trained' ? run.target : null }"
          :key="title"
        >
          <dt v-if="data">{{ title }}</dt>
          <dd v-if="data">
            {{ data.name }}: {{ plural(data.samples, 'sample') }}, each {{ describeShape(data) }}<br />
            <code class="muted" title="Fingerprint">{{ data.fingerprint }}</code>
          </dd>
        </template>
        <template v-if="run.kind === 'trained'"
          ><template v-if="run.parameters !== null"
            ><dt>Parameters</dt>
            <dd>{{ formatCount(run.parameters) }}</dd></template
          >
          <template v-if="run.code"
            ><dt>Own code</dt>
            <dd>
              {{ run.code.name }}: {{ run.code.defines.join(', ') }}<br /><code class="muted" title="SHA-256">{{
                run.code.sha256
              }}</code>
            </dd></template
          >
          <dt>Runtime</dt>
          <dd>{{ describeRuntime(run.runtime) }}</dd>
          <dt>Versions</dt>
          <dd>{{ describeVersions(run.runtime.versions) }}</dd>
        </template>
        <template v-else
          ><dt>Imported from</dt>
          <dd>{{ run.source }}</dd></template
        >
        <template v-if="run.kind === 'predictions' && run.like"
          ><dt>Folds of</dt>
          <dd>
            <RouterLink :to="`/runs/${run.like}`">{{ run.like }}</RouterLink>
          </dd></template
        >
        <template v-if="run.kind === 'logs' && run.startedAt"
          ><dt>Logged</dt>
          <dd>{{ formatMoment(run.startedAt) }}</dd></template
        >
        <dt>Created</dt>
        <dd>{{ formatMoment(run.createdAt) }}</dd>
      </dl>
    </div>
    <section v-if="run.kind !== 'logs'" class="card stack">
      <h3>{{ run.kind === 'trained' ? 'Settings, with every default filled in' : 'What was scored' }}</h3>
      <pre>{{ toYaml(withoutEmptySections(run.settings)) }}</pre>
    </section>
  </div>
</template>
