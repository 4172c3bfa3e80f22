// Times work between two events, as courses do, and prints the microseconds.
#pragma once

#include <cstdio>

template <class Work>
void show_time(const char* name, Work work) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  work();
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, stop);
  printf("time %s %f\n", name, 1000 * milliseconds);
}
