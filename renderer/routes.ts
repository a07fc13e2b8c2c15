import type { RouteRecordRaw } from 'vue-router'
import CompareView from './views/CompareView.vue'
import DatasetsView from './views/DatasetsView.vue'
import NewRunView from './views/NewRunView.vue'
import PredictView from './views/PredictView.vue'
import QueueView from './views/QueueView.vue'
import RunsView from './views/RunsView.vue'
import RunView from './views/RunView.vue'
import SweepsView from './views/SweepsView.vue'
import SweepView from './views/SweepView.vue'
import SystemView from './views/SystemView.vue'
import TrashView from './views/TrashView.vue'

export const routes: RouteRecordRaw[] = [
  { path: '/runs', component: RunsView },
  { path: '/runs/:id', component: RunView, props: true },
  { path: '/sweeps', component: SweepsView },
  { path: '/sweeps/:id', component: SweepView, props: true },
  { path: '/queue', component: QueueView },
  { path: '/compare', component: CompareView },
  { path: '/trash', component: TrashView },
  { path: '/new', component: NewRunView },
  { path: '/datasets', component: DatasetsView },
  { path: '/predict', component: PredictView },
  { path: '/system', component: SystemView },
  // Its pages are as large as all the other views together, and seldom wanted.
  { path: '/manual/:page(.*)*', component: () => import('./views/ManualView.vue') },
  { path: '/:elsewhere(.*)*', redirect: '/runs' },
]
