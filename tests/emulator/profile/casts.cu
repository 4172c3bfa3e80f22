// A cast to float4 makes one wide access, whatever array it is applied to.
#include <cstdio>

#define FLOAT4(x) (reinterpret_cast<float4*>(&(x))[0])

struct FourFloats {
  float a, b, c, d;
};

__global__ void wide(float* in, float* out) {
  __shared__ __align__(16) float tile[3][128];
  const int at = 4 * threadIdx.x;
  float own[5];
  *reinterpret_cast<float4*>(&tile[0][at]) = *reinterpret_cast<float4*>(&in[at]);
  FLOAT4(own[0]) = FLOAT4(in[128 + at]);
  FLOAT4(tile[1][at]) = FLOAT4(own[0]);
  *reinterpret_cast<float4*>(&tile[2][at]) = make_float4(own[3], own[2], own[1], own[0]);
  __syncthreads();
  for (int row = 0; row < 3; ++row) FLOAT4(out[128 * row + at]) = FLOAT4(tile[row][124 - at]);
}

__device__ void load_four(float* own, const float* from) {
  *reinterpret_cast<float4*>(own) = *reinterpret_cast<const float4*>(from);
}
// Of two arrays of five floats, at least one would start at an odd place.
__global__ void through_pointers(const float* in, float* out) {
  float first[5], second[5];
  load_four(first, in);
  load_four(second, in + 4);
  out[threadIdx.x] = first[threadIdx.x % 4] + second[threadIdx.x % 4];
}

// A plain struct promises nothing, even if it comes from an aligned place.
__global__ void narrow(float* out) {
  __shared__ __align__(16) float tile[4];
  if (threadIdx.x < 4) tile[threadIdx.x] = 7;
  __syncthreads();
  reinterpret_cast<FourFloats*>(out + 1)[threadIdx.x] = reinterpret_cast<FourFloats*>(tile)[0];
}

int main() {
  float *in, *out;
  cudaMallocManaged(&in, 256 * sizeof(float));
  cudaMallocManaged(&out, 384 * sizeof(float));
  for (int i = 0; i < 256; ++i) in[i] = i;
  wide<<<1, 32>>>(in, out);
  cudaDeviceSynchronize();
  std::printf("got %g %g %g\n", out[1], out[129], out[257]);
  through_pointers<<<1, 32>>>(in, out);
  narrow<<<1, 32>>>(out);
  cudaFree(in);
  cudaFree(out);
}
