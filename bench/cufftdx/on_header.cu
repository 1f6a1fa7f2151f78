// The workloads of kernels.cu on fftdx's headers. bench/src/header.rs writes those, and defines SCALAR, LANES and IS_REAL.
#include "forward.h"
#include "inverse.h"

#define FOLDED IS_REAL
#define LENGTH Forward::size
#define SLOTS (Forward::ffts_per_block / LANES)
#define THREADS Forward::stride
#define STRIDE Forward::stride
#define STORAGE Forward::storage_size

extern "C" __device__ __forceinline__ void forward_fft(void* data, void* shared) {
    Forward::execute(static_cast<Forward::value_type*>(data), shared);
}

extern "C" __device__ __forceinline__ void inverse_fft(void* data, void* shared) {
    Inverse::execute(static_cast<Inverse::value_type*>(data), shared);
}

#include "kernels.cu"

// What the manual advises, and Rust's kernels always get.
#ifdef ADVISED
#define AIDS (Forward::max_threads_per_block, Forward::min_blocks_per_sm), __restrict__, Forward::prefetch_distance != 0
#else
#define AIDS (Forward::max_threads_per_block), , false
#endif
#define PADDED(...)
#define WORKLOADS(...) REPEATED(, __VA_ARGS__) FROM_MEMORY(, __VA_ARGS__)
WORKLOADS(AIDS)
