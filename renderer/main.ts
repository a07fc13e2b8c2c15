import { createApp } from 'vue'
import App from './App.vue'
import { router } from './router'
import { routes } from './routes'
import './styles/theme.css'
import './styles/elements.css'
import './styles/layout.css'

for (const route of routes) router.addRoute(route)
createApp(App).use(router).mount('#app')
