// Takes the place of the CUDA runtime for the library's emulator, whose memory is the host's.
#include <stdlib.h>

#define cudaMallocManaged(memory, bytes, flags) posix_memalign(memory, 256, bytes)
#define cudaDeviceSynchronize() 0
#define cudaFree(memory) (free(memory), 0)
