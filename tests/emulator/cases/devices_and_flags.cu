// What two devices keep apart, and flags that the host shares with a running kernel.
#include <cuda.h>

#include "cases.h"

namespace {

__device__ int visits = 10;
__constant__ int increment;
__managed__ int all_visits;

__global__ void visit() {
  visits += increment;
  atomicAdd_system(&all_visits, 1);
}

CORRECT(each_device_has_its_own_variables) {
  all_visits = 0;
  for (int device = 0; device < 2; ++device) {
    const int amount = device + 1;
    cudaSetDevice(device);
    cudaMemcpyToSymbol(increment, &amount, sizeof amount);
    visit<<<1, 1>>>();
  }
  const auto visits_on = [](int device) {
    int value = 0;
    cudaSetDevice(device);
    cudaMemcpyFromSymbol(&value, visits, sizeof value);
    return value;
  };
  CHECK(visits_on(0) == 11 && visits_on(1) == 12 && all_visits == 2);
  cudaDeviceReset();
  CHECK(visits_on(1) == 10 && visits_on(0) == 11);
}

WARNED(a_device_too_many, "wrong-device") {
  cudaSetDevice(7);  // <- here
}

__global__ void set_to_one(int* value) { *value = 1; }  // <- here

// Device 0 writes to memory of device 1, of which one pool is open to it.
void write_to_peer(bool is_from_pool) {
  cudaSetDevice(1);
  cudaMemPool_t pool = nullptr;
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, 1};
  cudaMemPoolCreate(&pool, &properties);
  cudaMemAccessDesc right{{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtReadWrite};
  cudaMemPoolSetAccess(pool, &right, 1);
  cudaMemAccessFlags flags{};
  cudaMemPoolGetAccess(&flags, pool, &right.location);
  CHECK(flags == right.flags);
  int *pooled = nullptr, *plain = fresh<int>(1);
  cudaMallocFromPoolAsync(reinterpret_cast<void**>(&pooled), sizeof(int), pool, nullptr);
  cudaSetDevice(0);
  set_to_one<<<1, 1>>>(is_from_pool ? pooled : plain);
  cudaDeviceSynchronize();
  cudaSetDevice(1);
  cudaDeviceReset();
  cudaSetDevice(0);
}

CORRECT(peer_writes_to_the_pool_that_is_open) { write_to_peer(true); }
MISTAKE(peer_writes_beside_the_pool_that_is_open, "wrong-device", kAnyMode) {
  write_to_peer(false);
}

CORRECT(a_pointer_leads_to_its_allocation) {
  char* memory = fresh<char>(100);
  CUdeviceptr base = 0;
  size_t bytes = 0;
  CHECK(cuMemGetAddressRange(&base, &bytes, CUdeviceptr(memory + 40)) == CUDA_SUCCESS);
  CHECK(base == CUdeviceptr(memory) && bytes == 100);
  CHECK(cuMemGetAddressRange(&base, &bytes, CUdeviceptr(&base)) == CUDA_ERROR_NOT_FOUND);
}

struct Mailbox {
  volatile int flag;
  int value;
};

Mailbox* new_mailbox() {
  Mailbox* box = nullptr;
  cudaMallocHost(&box, sizeof *box);
  box->flag = 0;
  box->value = 0;
  return box;
}

__global__ void await_flag(const Mailbox* box) {
  while (box->flag == 0) {
  }
}
__global__ void double_value(Mailbox* box) { box->value *= 2; }
__global__ void post(Mailbox* box) {
  box->value = 7;
  __threadfence_system();
  box->flag = 1;
}

CORRECT(host_releases_a_waiting_kernel) {
  Mailbox* box = new_mailbox();
  await_flag<<<1, 1>>>(box);
  double_value<<<1, 1>>>(box);
  box->value = 4;
  box->flag = 1;
  cudaDeviceSynchronize();
  CHECK(box->value == 8);
}

MISTAKE(host_writes_after_releasing_the_kernel, "missing-synchronization", kHooks) {
  Mailbox* box = new_mailbox();
  await_flag<<<1, 1>>>(box);
  double_value<<<1, 1>>>(box);
  box->flag = 1;
  box->value = 4;  // <- here
  cudaDeviceSynchronize();
}

__global__ void raise_to_five(int* value) { atomicMax_system(value, 5); }

CORRECT(host_and_kernel_update_one_value_with_atomics) {
  int* value = &new_mailbox()->value;
  raise_to_five<<<1, 1>>>(value);
  for (int guess = *value; !__sync_bool_compare_and_swap(value, guess, guess + 1);) guess = *value;
  __atomic_store_n(value, __atomic_load_n(value, __ATOMIC_ACQUIRE) + 1, __ATOMIC_RELEASE);
  __atomic_fetch_add(value, 1, __ATOMIC_RELAXED);
  cudaDeviceSynchronize();
  CHECK(*value >= 5);
}

CORRECT(host_waits_for_a_callback_with_no_call_of_cuda) {
  static int is_done = 0;
  cudaLaunchHostFunc(
      nullptr, [](void*) { __atomic_store_n(&is_done, 1, __ATOMIC_RELEASE); }, nullptr);
  while (__atomic_load_n(&is_done, __ATOMIC_ACQUIRE) == 0) {
  }
  cudaDeviceSynchronize();
}

CORRECT(host_waits_for_a_flag_of_the_kernel) {
  Mailbox* box = new_mailbox();
  post<<<1, 1>>>(box);
  while (box->flag == 0) {
  }
  CHECK(box->value == 7);
}

}  // namespace
