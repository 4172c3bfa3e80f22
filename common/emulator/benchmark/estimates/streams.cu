// Times ways of queueing work as courses do, between two events. Link it with cuBLAS.
#include <cublas_v2.h>

#include <algorithm>

#include "inputs.cuh"

constexpr int kStreams = 4, kChunks = 8, kChunk = kCount / kChunks;

__global__ void iterate(float* values, int rounds) {
  float x = values[thread_index()];
  for (int i = 0; i < rounds; ++i) x = x * 0.99F + 0.5F;
  values[thread_index()] = x;
}

// Prints the median of `runs`.
template <class Work>
void time(const char* name, int runs, Work work) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  std::vector<float> times(runs);
  for (float& milliseconds : times) {
    cudaEventRecord(start);
    work();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&milliseconds, start, stop);
  }
  std::sort(times.begin(), times.end());
  std::printf("time %s %.1f\n", name, 1000 * times[runs / 2]);
}

// Give it any argument on a GPU, where times vary.
int main(int argument_count, char**) {
  const int runs = argument_count > 1 ? 15 : 1;
  float *values = random_numbers(kCount), *pinned = nullptr;
  std::vector<float> pageable(kCount);
  cudaMallocHost(&pinned, kCount * sizeof(float));
  std::fill_n(pinned, kCount, 1.0F);
  cudaStream_t streams[kStreams];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);

  const auto pipeline = [&](float* host, int stream_count) {
    for (int chunk = 0; chunk < kChunks; ++chunk) {
      const cudaStream_t stream = streams[chunk % stream_count];
      float *here = host + chunk * kChunk, *there = values + chunk * kChunk;
      cudaMemcpyAsync(there, here, kChunk * sizeof(float), cudaMemcpyDefault, stream);
      iterate<<<kChunk / 256, 256, 0, stream>>>(there, 100);
      cudaMemcpyAsync(here, there, kChunk * sizeof(float), cudaMemcpyDefault, stream);
    }
  };
  time("pageable_in_four_streams", runs, [&] { pipeline(pageable.data(), kStreams); });
  time("pinned_in_one_stream", runs, [&] { pipeline(pinned, 1); });
  time("pinned_in_four_streams", runs, [&] { pipeline(pinned, kStreams); });

  const auto four_kernels = [&](int blocks, int rounds, int stream_count) {
    for (int i = 0; i < 4; ++i)
      iterate<<<blocks, 256, 0, streams[i % stream_count]>>>(values + i * kChunk, rounds);
  };
  time("small_grids_in_one_stream", runs, [&] { four_kernels(2, 20000, 1); });
  time("small_grids_in_four_streams", runs, [&] { four_kernels(2, 20000, kStreams); });
  time("large_grids_in_one_stream", runs, [&] { four_kernels(2048, 800, 1); });
  time("large_grids_in_four_streams", runs, [&] { four_kernels(2048, 800, kStreams); });

  const auto short_kernels = [&](bool waits) {
    for (int i = 0; i < 200; ++i) {
      iterate<<<4, 256, 0, streams[0]>>>(values, 1);
      if (waits) cudaDeviceSynchronize();
    }
  };
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
  short_kernels(false);
  cudaStreamEndCapture(streams[0], &graph);
  cudaGraphInstantiate(&replay, graph, 0);
  time("short_kernels_waiting", runs, [&] { short_kernels(true); });
  time("short_kernels_queued", runs, [&] { short_kernels(false); });
  time("short_kernels_in_a_graph", runs, [&] { cudaGraphLaunch(replay, streams[0]); });

  cublasHandle_t blas;
  cublasCreate(&blas);
  const float one = 1, zero = 0;
  constexpr int kSide = 1024;
  float *b = values + kSide * kSide, *c = b + kSide * kSide;
  time("cublasSgemm", runs, [&] {
    cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, kSide, kSide, kSide, &one, values, kSide, b, kSide,
                &zero, c, kSide);
  });
  float* other = random_numbers(kCount);
  time("cublasSaxpy", runs, [&] { cublasSaxpy(blas, kCount, &one, other, 1, values, 1); });
  return finish();
}
