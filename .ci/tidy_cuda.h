// What tidy.py puts before a .cu file: all of CUDA, with its qualifiers defined as nothing.
#include <host_defines.h>
#define __CUDACC__
#include <cuda_runtime.h>
