<script setup lang="ts">
import { useSessionStorage } from '@vueuse/core'
import { computed, ref, shallowRef, useTemplateRef } from 'vue'
import { keysOf } from '#shared/arrays'
import type { Search, Suggestions } from '#shared/samples/conversations'
import { listSome, plural, quote } from '#shared/format'
import { isActive, type NetworkRun } from '#shared/runs/run'
import { api } from '../../api/connection'
import { useAddress, useAddressText } from '../../composables/address'
import { useAction } from '../../composables/useAction'
import CountField from '../../components/base/CountField.vue'
import NoticeBox from '../../components/base/NoticeBox.vue'
import { modelChoices } from '../../components/ship/model-choice'

const METHODS = { beam: 'The likeliest, by beam search', sample: 'Random draws', given: 'My own candidates' }

const { run } = defineProps<{ run: NetworkRun }>()
const choices = computed(() => modelChoices(run))
// By its title, since the list grows as the folds save.
const named = useAddressText('model')
const chosen = computed({
  get: () => choices.value.find(({ title }) => title === named.value) ?? choices.value[0],
  set: ({ title }) => (named.value = title),
})
const turns = useSessionStorage(`foldwise.turns.${run.id}`, '', { writeDefaults: false })
const candidates = useSessionStorage(`foldwise.candidates.${run.id}`, '', { writeDefaults: false })
const count = ref(5)
const seed = ref(0)
const method = useAddress(
  'method',
  ([text]) => keysOf(METHODS).find((name) => name === text) ?? 'beam',
  (name) => [name],
)
const rankBy = useAddress<Search['rankBy']>(
  'rankBy',
  ([text]) => (text === 'total' ? text : 'mean'),
  (name) => [name],
)
const form = useTemplateRef<HTMLFormElement>('form')
const found = shallowRef<Suggestions>()
const { isBusy, error, perform } = useAction()

const linesOf = (text: string): string[] => text.split('\n').filter((line) => line.trim() !== '')

const suggest = (): Promise<void> =>
  perform(async () => {
    found.value = await api.suggest({
      model: run.id,
      ...chosen.value.member,
      turns: linesOf(turns.value),
      candidates: method.value === 'given' ? linesOf(candidates.value) : undefined,
      search: {
        method: method.value === 'sample' ? 'sample' : 'beam',
        count: count.value,
        seed: seed.value++,
        rankBy: rankBy.value,
      },
    })
  })

function take(text: string): Promise<void> {
  turns.value = [...linesOf(turns.value), text].join('\n')
  return suggest()
}
</script>

<template>
  <section v-if="choices.length === 0" class="card stack empty">
    <h2>No model to ask{{ isActive(run.status) ? ' yet' : '' }}</h2>
    <p v-if="isActive(run.status)">
      Suggestions can be made once a fold has saved a checkpoint. It does that at least every
      {{ plural(run.settings.checkpoints.minutes, 'minute') }} of training, at a stop and at the end.
    </p>
    <p v-else>No fold got as far as a checkpoint. Resume the run to have one.</p>
  </section>
  <div v-else class="pair">
    <form
      ref="form"
      class="card stack"
      @submit.prevent="suggest"
      @keydown.ctrl.enter.prevent="isBusy || form?.requestSubmit()"
    >
      <label class="labelled">The turns so far, one a line<textarea v-model="turns" rows="5" dir="auto" /></label>
      <label v-if="method === 'given'" class="labelled"
        >Candidates, one a line<textarea v-model="candidates" rows="4" dir="auto" />
      </label>
      <div class="row">
        <select v-model="method" class="snug" aria-label="What to rank">
          <option v-for="(title, name) in METHODS" :key="name" :value="name">{{ title }}</option>
        </select>
        <CountField v-if="method !== 'given'" v-model="count" label="How many" :least="1" :most="200" />
      </div>
      <select v-model="chosen" aria-label="Model">
        <option v-for="choice in choices" :key="choice.title" :value="choice">{{ choice.title }}</option>
      </select>
      <div class="row">
        <select v-model="rankBy" class="snug" aria-label="Rank by">
          <option value="mean">By bits a token</option>
          <option value="total">By all bits</option>
        </select>
        <button type="submit" class="primary" :disabled="isBusy">{{ isBusy ? 'Thinking…' : 'Suggest' }}</button>
      </div>
      <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
    </form>
    <section class="card stack">
      <template v-if="found">
        <table aria-label="Suggestions">
          <thead>
            <tr>
              <th>Next turn</th>
              <th class="number nowrap">Bits a token</th>
              <th class="number">Bits</th>
            </tr>
          </thead>
          <tbody>
            <tr v-for="({ text, bits, bitsPerToken }, index) in found.suggestions" :key="index">
              <td>
                <button
                  type="button"
                  class="plain link"
                  dir="auto"
                  title="Add it as the next turn"
                  :disabled="isBusy"
                  @click="take(text)"
                >
                  {{ text }}
                </button>
              </td>
              <td v-for="(value, column) in [bitsPerToken, bits]" :key="column" class="number">
                {{ value.toFixed(2) }}
              </td>
            </tr>
          </tbody>
        </table>
        <p v-if="found.unknown.length > 0" class="hint">
          The model does not know {{ listSome(found.unknown.map(quote)) }}.
        </p>
      </template>
      <p v-else class="muted">
        Type some turns and press Suggest. With none, it suggests how a conversation begins. Fewer bits is likelier.
      </p>
    </section>
  </div>
</template>

<style scoped>
td button {
  height: auto;
  text-align: start;
  white-space: normal;
}
</style>
