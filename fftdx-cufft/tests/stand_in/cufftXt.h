#include "cufft.h"

int cufftXtMakePlanMany(int, int, Wide*, Wide*, Wide, Wide, int, Wide*, Wide, Wide, int, Wide, size_t*, int);
int cufftXtExec(int, void*, void*, int), cufftXtSetGPUs(int, int, int*);
