// Ways of queueing the same work. It prints the times between events.
#include "show_time.cuh"

constexpr int kChunks = 4, kChunk = 1 << 18;

__global__ void iterate(float* values, int rounds) {
  float x = values[blockIdx.x * blockDim.x + threadIdx.x];
  for (int i = 0; i < rounds; ++i) x = x * x + 1;
  values[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

int main() {
  constexpr size_t kBytes = kChunk * sizeof(float);
  float *device, *pinned, *unified[2];
  cudaMalloc(&device, kChunks * kBytes);
  cudaMallocHost(&pinned, kChunks * kBytes);
  for (float*& array : unified) cudaMallocManaged(&array, kBytes);
  cudaStream_t streams[kChunks];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);

  const auto copies = [&](int stream_count, bool comes_back) {
    for (int i = 0; i < kChunks; ++i) {
      const cudaStream_t stream = streams[i % stream_count];
      float *there = device + i * kChunk, *here = pinned + i * kChunk;
      cudaMemcpyAsync(there, here, kBytes, cudaMemcpyDefault, stream);
      if (comes_back) cudaMemcpyAsync(here, there, kBytes, cudaMemcpyDefault, stream);
    }
    // The emulator now runs the streams backwards, which must not change the time.
    for (int i = kChunks; i-- > 0;) cudaStreamSynchronize(streams[i]);
  };
  show_time("uploads_in_one", [&] { copies(1, false); });
  show_time("uploads_in_four", [&] { copies(4, false); });
  show_time("round_trips_in_one", [&] { copies(1, true); });
  show_time("round_trips_in_four", [&] { copies(4, true); });

  const auto kernels = [&](int blocks, int stream_count) {
    for (int i = 0; i < kChunks; ++i)
      iterate<<<blocks, 32, 0, streams[i % stream_count]>>>(device + i * kChunk, 10000);
  };
  show_time("small_in_one", [&] { kernels(1, 1); });
  show_time("small_in_four", [&] { kernels(1, 4); });
  show_time("large_in_one", [&] { kernels(132, 1); });
  show_time("large_in_four", [&] { kernels(132, 4); });

  const auto short_kernels = [&](bool waits) {
    for (int i = 0; i < 20; ++i) {
      iterate<<<1, 32, 0, streams[0]>>>(device, 1);
      if (waits) cudaDeviceSynchronize();
    }
  };
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
  short_kernels(false);
  cudaStreamEndCapture(streams[0], &graph);
  cudaGraphInstantiate(&replay, graph, 0);
  show_time("waiting", [&] { short_kernels(true); });
  show_time("queued", [&] { short_kernels(false); });
  show_time("graph", [&] { cudaGraphLaunch(replay, streams[0]); });

  show_time("faulting", [&] { iterate<<<kChunk / 256, 256>>>(unified[0], 1); });
  show_time("resident", [&] { iterate<<<kChunk / 256, 256>>>(unified[0], 1); });
  show_time("prefetched", [&] {
    cudaMemPrefetchAsync(unified[1], kBytes, {cudaMemLocationTypeDevice, 0}, 0);
    iterate<<<kChunk / 256, 256>>>(unified[1], 1);
  });
  for (float* array : {device, unified[0], unified[1]}) cudaFree(array);
  cudaFreeHost(pinned);
}
