// A bridge to a service that never speaks. Without one, the window's code would look for a server as it loads.
Object.assign(window, {
  foldwise: {
    onChange() {},
    onProgress() {},
    call: (name) => Promise.reject(new Error(`The test has no service to answer ${name}.`)),
  },
})
