// Graphs, pools, launches with attributes and the other calls that a later week of a course makes.
#include <cstdint>
#include <cstdio>

#define SHOW(...) std::printf("%s = %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))
#define VALUE(...) std::printf("%s = %lld\n", #__VA_ARGS__, static_cast<long long>(__VA_ARGS__))

namespace {

__global__ void update(int* value, int factor, int addend) { *value = *value * factor + addend; }

int read(const int* value) {
  int copy = 0;
  cudaMemcpy(&copy, value, sizeof copy, cudaMemcpyDeviceToHost);
  return copy;
}

void capture_a_fork(int* values, cudaStream_t stream) {
  cudaStream_t other = nullptr;
  cudaEvent_t fork = nullptr, join = nullptr;
  cudaStreamCreate(&other);
  cudaEventCreate(&fork);
  cudaEventCreate(&join);
  cudaGraph_t graph = nullptr;
  cudaStreamCaptureStatus status{};
  SHOW(cudaStreamEndCapture(stream, &graph));
  SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  cudaGetLastError();
  cudaEventRecord(fork, stream);
  cudaStreamWaitEvent(other, fork);
  cudaStreamIsCapturing(other, &status);
  VALUE(status);
  update<<<1, 1, 0, stream>>>(values, 2, 1);
  update<<<1, 1, 0, other>>>(values + 1, 3, 1);
  cudaEventRecord(join, other);
  cudaStreamWaitEvent(stream, join);
  cudaMemcpyAsync(values + 2, values + 1, sizeof(int), cudaMemcpyDeviceToDevice, stream);
  SHOW(cudaStreamEndCapture(stream, &graph));
  VALUE(read(values));

  size_t count = 0;
  cudaGraphGetNodes(graph, nullptr, &count);
  VALUE(count);
  cudaGraphExec_t executable = nullptr;
  SHOW(cudaGraphInstantiate(&executable, graph));
  cudaGraphDestroy(graph);
  for (int i = 0; i < 3; ++i) cudaGraphLaunch(executable, stream);
  VALUE(read(values));
  VALUE(read(values + 2));
  SHOW(cudaGraphExecDestroy(executable));
}

void build_by_hand(int* values, cudaStream_t stream) {
  cudaGraph_t graph = nullptr, clone = nullptr;
  cudaGraphNode_t fill = nullptr, first = nullptr, second = nullptr, call = nullptr;
  int factor = 10, addend = 1, calls = 0;
  void* arguments[] = {&values, &factor, &addend};
  const cudaKernelNodeParams launch{reinterpret_cast<void*>(update), 1, 1, 0, arguments, nullptr};
  const cudaMemsetParams five{values, 0, 5, 4, 1, 1};
  const cudaHostNodeParams counting{[](void* total) { ++*static_cast<int*>(total); }, &calls};
  SHOW(cudaGraphCreate(&graph, 1));
  cudaGraphCreate(&graph, 0);
  cudaGraphAddKernelNode(&second, graph, nullptr, 0, &launch);
  cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &five);
  addend = 2;
  cudaGraphAddKernelNode(&first, graph, &fill, 1, &launch);
  SHOW(cudaGraphAddDependencies(graph, &first, &second, nullptr, 1));
  cudaGraphAddHostNode(&call, graph, &second, 1, &counting);
  cudaGraphClone(&clone, graph);

  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, stream);
  VALUE(read(values));
  addend = 9;
  SHOW(cudaGraphExecKernelNodeSetParams(executable, second, &launch));
  cudaGraphLaunch(executable, stream);
  VALUE(read(values));
  cudaGraphExecUpdateResultInfo outcome{};
  SHOW(cudaGraphExecUpdate(executable, clone, &outcome));
  cudaGraphLaunch(executable, stream);
  VALUE(read(values));
  VALUE(calls);
  cudaGraphAddEmptyNode(&call, clone, nullptr, 0);
  SHOW(cudaGraphExecUpdate(executable, clone, &outcome));
  VALUE(outcome.result);
}

void ask_and_change(int* values, cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t fill = nullptr, copy = nullptr, call = nullptr, found[3] = {}, ends[3] = {};
  int first_calls = 0, second_calls = 0;
  cudaMemsetParams filling{values, 0, 5, 4, 1, 1};
  cudaHostNodeParams counting{[](void* total) { ++*static_cast<int*>(total); }, &first_calls};
  cudaGraphCreate(&graph, 0);
  cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &filling);
  cudaGraphAddMemcpyNode1D(&copy, graph, &fill, 1, values + 1, values, 4, cudaMemcpyDefault);
  cudaGraphAddHostNode(&call, graph, &copy, 1, &counting);
  size_t count = 3;
  SHOW(cudaGraphGetRootNodes(graph, found, &count));
  VALUE(count == 1 && found[0] == fill && found[1] == nullptr);
  SHOW(cudaGraphNodeGetDependencies(call, found, nullptr, &count));
  VALUE(count == 1 && found[0] == copy);
  SHOW(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &count));
  VALUE(count);
  SHOW(cudaGraphGetEdges(graph, found, ends, nullptr, &count));
  VALUE(found[0] == fill && ends[0] == copy && found[1] == copy && ends[1] == call);

  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiate(&executable, graph);
  filling.value = 6;
  counting.userData = &second_calls;
  SHOW(cudaGraphExecMemsetNodeSetParams(executable, call, &filling));
  SHOW(cudaGraphExecMemsetNodeSetParams(executable, fill, &filling));
  SHOW(cudaGraphExecHostNodeSetParams(executable, call, &counting));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(executable, copy, values + 2, values, 4,
                                          cudaMemcpyDefault));
  cudaGraphLaunch(executable, stream);
  VALUE(read(values + 2));
  VALUE(10 * first_calls + second_calls);
}

void copy_in_a_stream(int* values, cudaStream_t stream) {
  SHOW(cudaMemset3DAsync({values, 4, 4, 1}, 1, {4, 1, 2}, stream));
  cudaArray_t array = nullptr;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaMallocArray(&array, &format, 2, 2);
  SHOW(cudaMemcpy2DToArrayAsync(array, 4, 0, values, 4, 4, 2, cudaMemcpyDefault, stream));
  SHOW(cudaMemcpy2DFromArrayAsync(values + 2, 4, array, 4, 1, 4, 1, cudaMemcpyDefault, stream));
  VALUE(read(values + 2));
  cudaFreeArray(array);
}

void use_a_pool(cudaStream_t stream) {
  cudaMemPool_t pool = nullptr;
  std::uint64_t number = 1 << 20;
  void* block = nullptr;
  SHOW(cudaDeviceGetDefaultMemPool(&pool, 99));
  cudaDeviceGetDefaultMemPool(&pool, 0);
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &number));
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &number));
  cudaMallocAsync(&block, 4096, stream);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &number);
  VALUE(number);
  cudaFreeAsync(block, stream);
  cudaStreamSynchronize(stream);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &number);
  VALUE(number);
  SHOW(cudaMemPoolDestroy(pool));
}

void ask_about_the_device(int* values) {
  int least = 1, greatest = 1, number = 0;
  unsigned flags = 0;
  size_t limit = 0;
  cudaStream_t urgent = nullptr;
  cudaDeviceGetStreamPriorityRange(&least, &greatest);
  VALUE(greatest - least);
  cudaStreamCreateWithPriority(&urgent, cudaStreamNonBlocking, -100);
  cudaStreamGetPriority(urgent, &number);
  VALUE(number);
  cudaStreamGetFlags(urgent, &flags);
  VALUE(flags);
  cudaGetDeviceFlags(&flags);
  VALUE(flags);
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  SHOW(cudaDeviceGetP2PAttribute(&number, cudaDevP2PAttrAccessSupported, 0, 0));
  for (const cudaLimit which : {cudaLimitPrintfFifoSize, cudaLimitDevRuntimePendingLaunchCount,
                                cudaLimitMaxL2FetchGranularity}) {
    cudaDeviceGetLimit(&limit, which);
    VALUE(limit);
  }
  for (const int attribute : {21, 22, 23, 24, 27, 29, 39, 51, 75, 81, 95, 97, 106, 111, 115, 120}) {
    cudaDeviceGetAttribute(&number, static_cast<cudaDeviceAttr>(attribute), 0);
    std::printf("attribute %d = %d\n", attribute, number);
  }
  cudaSharedMemConfig bank_width{};
  cudaDeviceGetSharedMemConfig(&bank_width);
  VALUE(bank_width);
  cudaFuncAttributes attributes{};
  cudaFuncGetAttributes(&attributes, update);
  VALUE(attributes.preferredShmemCarveout);
  const cudaLaunchConfig_t launch{1, 1, 0, nullptr, nullptr, 0};
  SHOW(cudaLaunchKernelEx(&launch, update, values, 0, 'a'));
  VALUE(read(values));
}

}  // namespace

int main() {
  int* values = nullptr;
  cudaStream_t stream = nullptr;
  cudaMalloc(&values, 3 * sizeof(int));
  cudaMemset(values, 0, 3 * sizeof(int));
  cudaStreamCreate(&stream);
  capture_a_fork(values, stream);
  build_by_hand(values, stream);
  ask_and_change(values, stream);
  copy_in_a_stream(values, stream);
  use_a_pool(stream);
  ask_about_the_device(values);
  cudaGetLastError();
  return cudaFree(values);
}
