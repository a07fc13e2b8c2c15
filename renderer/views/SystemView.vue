<script setup lang="ts">
import { ref } from 'vue'
import { describeVersions } from '#shared/runs/describe'
import { formatBytes, plural } from '#shared/format'
import { describeCard, describeKernels } from '#shared/api/system'
import QueryState from '../components/base/QueryState.vue'
import AdapterList from '../components/system/AdapterList.vue'
import ReadinessCard from '../components/system/ReadinessCard.vue'
import RuntimeSwitch from '../components/system/RuntimeSwitch.vue'
import SelfTest from '../components/system/SelfTest.vue'
import { useCards } from '../composables/cards'
import { system } from '../composables/system'

const cards = useCards()
if (!system.isPending.value) system.reload()

/** The adapters are looked for again whenever this changes. */
const checks = ref(0)

function checkAgain(): void {
  if (system.isPending.value) return
  system.reload()
  checks.value++
}
</script>

<template>
  <div class="view">
    <header class="row">
      <h1 class="grow">System</h1>
      <button type="button" :aria-disabled="system.isPending.value" @click="checkAgain">
        {{ system.isPending.value ? 'Checking…' : 'Check again' }}
      </button>
    </header>
    <QueryState
      v-slot="{ value: { tensorflow, gpu, slurm, cpu, workspace, versions, platform } }"
      :query="system"
      loading="Checking TensorFlow…"
    >
      <ReadinessCard :tensorflow="tensorflow" :gpu="gpu" :cpu="cpu" />
      <section class="card stack">
        <h2>Devices</h2>
        <dl class="facts">
          <dt>CPU</dt>
          <dd>{{ cpu.model }}, {{ plural(cpu.cores, 'core') }}, {{ formatBytes(cpu.memoryBytes) }} of memory</dd>
          <dt>Kernels</dt>
          <dd>{{ describeKernels(cpu) }}</dd>
          <dt>CUDA</dt>
          <dd>{{ gpu.inUse ? 'In use' : 'Not in use' }}. {{ gpu.explanation }}</dd>
          <template v-for="card in cards" :key="card.id">
            <dt>Card {{ card.index }}</dt>
            <dd>{{ describeCard(card) }}</dd>
          </template>
          <template v-if="slurm">
            <dt>Slurm</dt>
            <dd>Partitions: {{ slurm.partitions.join(', ') }}. Choose it under "Run on" in a new run.</dd>
          </template>
        </dl>
      </section>
      <section class="card stack">
        <h2>Disk</h2>
        <dl class="facts">
          <dt>Workspace</dt>
          <dd>
            <code>{{ workspace.path }}</code>
          </dd>
          <dt>Runs</dt>
          <dd>{{ formatBytes(workspace.runBytes) }}</dd>
          <dt>Converted datasets</dt>
          <dd>{{ formatBytes(workspace.datasetBytes) }}</dd>
          <dt>Database</dt>
          <dd>
            {{ formatBytes(workspace.databaseBytes)
            }}{{ workspace.journal === 'wal' ? '' : ', in the slower mode that is safe on a network disk' }}
          </dd>
          <dt>Free</dt>
          <dd>{{ formatBytes(workspace.freeBytes) }}</dd>
        </dl>
      </section>
      <section class="card stack">
        <h2>TensorFlow</h2>
        <p class="muted">The library that trains networks, on the CPU or on NVIDIA cards.</p>
        <dl class="facts">
          <dt>In use</dt>
          <dd>
            {{
              tensorflow.version
                ? `Native TensorFlow ${tensorflow.version}, from ${tensorflow.source}`
                : "TF.js's JavaScript back end"
            }}
          </dd>
          <template v-if="tensorflow.folder"
            ><dt>Folder</dt>
            <dd>
              <code>{{ tensorflow.folder }}</code>
            </dd></template
          >
          <template v-if="tensorflow.attempts.length > 0">
            <dt>Sources tried</dt>
            <dd>
              <p v-for="{ source, ok, detail } in tensorflow.attempts" :key="source" :class="{ muted: !ok }">
                {{ source }} ({{ ok ? 'used' : 'not used' }}): {{ detail }}
              </p>
            </dd>
          </template>
        </dl>
        <RuntimeSwitch :tensorflow="tensorflow" :gpu="gpu" />
      </section>
      <AdapterList :key="checks" />
      <SelfTest v-if="tensorflow.version" :has-gpu="gpu.inUse" />
      <p class="hint">{{ describeVersions(versions) }}, on {{ platform }}</p>
    </QueryState>
  </div>
</template>
