// CommonJS, so that this and the Node back end share one copy of TF.js, bundled or not.
module.exports = {
  tf: require('@tensorflow/tfjs'),
  loadNodeBackend() {
    require('@tensorflow/tfjs-node-gpu/dist/register_all_kernels')
    return require('@tensorflow/tfjs-node-gpu/dist/nodejs_kernel_backend').NodeJSKernelBackend
  },
}
