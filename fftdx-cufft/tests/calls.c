// Makes good calls and bad ones, and prints each whose outcome is not the expected one. Run on NVIDIA's library, it
// lists where the two differ.
#include <complex.h>
#include <cuda_runtime_api.h>
#include <cufftXt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int failures;

#define EXPECT(expected, call)                                                         \
    do {                                                                               \
        long long got = (call);                                                        \
        if (got != (expected)) {                                                       \
            printf("line %d: %s gave %lld, not %s\n", __LINE__, #call, got, #expected); \
            fflush(stdout);                                                            \
            failures++;                                                                \
        }                                                                              \
    } while (0)
#define OK(call) EXPECT(CUFFT_SUCCESS, call)

enum { ROOM = 1 << 16 };
static double *input, *output;

static void* managed(size_t bytes) {
    void* memory;
    OK(cudaMallocManaged(&memory, bytes, cudaMemAttachGlobal));
    return memory;
}

static void refill(void) {
    for (int i = 0; i < ROOM; i++) input[i] = (double)rand() / RAND_MAX - 0.5, output[i] = NAN;
}

// Whether `bin` is bin (1, 2) of the `height` by `width` numbers at `start`, which have `parts` parts.
static int is_bin(double* bin, double* start, int parts, int height, int width, int row_stride, int stride) {
    OK(cudaDeviceSynchronize());
    double complex sum = 0;
    for (int at = 0; at < height * width; at++) {
        double* x = start + parts * (at / width * row_stride + at % width * stride);
        double turns = (double)(at / width) / height + 2.0 * (at % width) / width;
        sum += (x[0] + (parts == 2 ? I * x[1] : 0)) * cexp(-2 * M_PI * I * turns);
    }
    return cabs(bin[0] + I * bin[1] - sum) < 1e-10;
}

static void layouts(void) {
    cufftHandle plan;
    refill();
    OK(cufftPlan2d(&plan, 6, 10, CUFFT_D2Z));
    OK(cufftExecD2Z(plan, input, (void*)output));
    EXPECT(1, is_bin(output + 2 * (6 + 2), input, 1, 6, 10, 10, 1));
    OK(cufftDestroy(plan));

    // In place, a row has room for its bins.
    memcpy(output, input, ROOM * sizeof *input);
    OK(cufftPlan3d(&plan, 1, 6, 10, CUFFT_D2Z));
    OK(cufftExecD2Z(plan, output, (void*)output));
    EXPECT(1, is_bin(output + 2 * (6 + 2), input, 1, 6, 10, 12, 1));
    OK(cufftDestroy(plan));
    OK(cufftPlan2d(&plan, 6, 10, CUFFT_Z2D));
    OK(cufftExecZ2D(plan, (void*)output, output));
    OK(cudaDeviceSynchronize());
    EXPECT(1, fabs(output[5 * 12 + 9] - 60 * input[5 * 12 + 9]) < 1e-12);
    OK(cufftDestroy(plan));

    int n[] = {5, 7}, inembed[] = {5, 9}, onembed[] = {6, 8};
    refill();
    OK(cufftPlanMany(&plan, 2, n, inembed, 2, 100, onembed, 3, 1, CUFFT_Z2Z, 3));
    OK(cufftExecZ2Z(plan, (void*)input, (void*)output, CUFFT_FORWARD));
    EXPECT(1, is_bin(output + 2 * (2 + 3 * (8 + 2)), input + 2 * 200, 2, 5, 7, 18, 2));
    OK(cufftDestroy(plan));

    // With one embedding missing, all strides are ignored.
    for (int side = 0; side < 2; side++) {
        refill();
        OK(cufftPlanMany(&plan, 2, n, side ? inembed : NULL, 2, 100, side ? NULL : onembed, 3, 1, CUFFT_Z2Z, 3));
        OK(cufftExecZ2Z(plan, (void*)input, (void*)output, CUFFT_FORWARD));
        EXPECT(1, is_bin(output + 2 * (70 + 7 + 2), input + 2 * 70, 2, 5, 7, 7, 1));
        OK(cufftDestroy(plan));
    }
}

static void own_workspace(void) {
    cufftHandle plan;
    long long n = 8209;
    size_t estimated, before, made, after;
    refill();
    OK(cufftCreate(&plan));
    OK(cufftSetAutoAllocation(plan, 0));
    OK(cufftSetStream(plan, 0));
    OK(cufftEstimate1d(n, CUFFT_Z2Z, 1, &estimated));
    OK(cufftGetSizeMany64(plan, 1, &n, NULL, 1, 0, NULL, 1, 0, CUFFT_Z2Z, 1, &before));
    OK(cufftXtMakePlanMany(plan, 1, &n, NULL, 1, 0, CUDA_C_64F, NULL, 1, 0, CUDA_C_64F, 1, &made, CUDA_C_64F));
    OK(cufftGetSize(plan, &after));
    EXPECT(1, made > 0 && estimated == made && before == made && after == made);
    EXPECT(CUFFT_NO_WORKSPACE, cufftXtExec(plan, input, output, CUFFT_FORWARD));
    OK(cufftSetWorkArea(plan, managed(made)));
    OK(cufftXtExec(plan, input, output, CUFFT_FORWARD));
    EXPECT(1, is_bin(output + 2 * 2, input, 2, 1, n, 0, 1));
    OK(cufftDestroy(plan));
}

static void refusals(void) {
    cufftHandle plan, unused;
    size_t size;
    int n[] = {8, 8, 8, 8}, version;
    long long vast[] = {1LL << 40, 1LL << 40};
    OK(cufftGetVersion(&version));
    EXPECT(12000, version);
    OK(cufftGetProperty(MAJOR_VERSION, &version));
    EXPECT(12, version);
    EXPECT(CUFFT_INVALID_TYPE, cufftGetProperty(7, &version));
    EXPECT(CUFFT_INVALID_SIZE, cufftPlan1d(&unused, 0, CUFFT_C2C, 1));
    EXPECT(CUFFT_INVALID_SIZE, cufftPlan1d(&unused, 8, CUFFT_C2C, 0));
    EXPECT(CUFFT_INVALID_SIZE, cufftPlan2d(&unused, 8, -8, CUFFT_C2C));
    EXPECT(CUFFT_INVALID_TYPE, cufftPlan1d(&unused, 8, 0x30, 1));
    EXPECT(CUFFT_INVALID_VALUE, cufftPlanMany(&unused, 4, n, NULL, 1, 0, NULL, 1, 0, CUFFT_C2C, 1));
    EXPECT(CUFFT_INVALID_VALUE, cufftPlanMany(&unused, 1, n, n, 1, 8, n, 1, 7, CUFFT_C2C, 2));

    refill();
    OK(cufftCreate(&plan));
    EXPECT(1, plan != 0);
    EXPECT(CUFFT_INVALID_PLAN, cufftExecZ2Z(plan, (void*)input, (void*)output, CUFFT_FORWARD));
    OK(cufftMakePlan1d(plan, 8, CUFFT_Z2Z, 1, &size));
    EXPECT(CUFFT_INVALID_VALUE, cufftExecZ2Z(plan, (void*)input, (void*)output, 0));
    EXPECT(CUFFT_INVALID_VALUE, cufftExecZ2Z(plan, NULL, (void*)output, CUFFT_FORWARD));
    EXPECT(CUFFT_INVALID_VALUE, cufftExecZ2Z(plan, (void*)(input + 1), (void*)output, CUFFT_FORWARD));
    EXPECT(CUFFT_INVALID_PLAN, cufftExecC2C(plan, (void*)input, (void*)output, CUFFT_FORWARD));
    EXPECT(CUFFT_INVALID_PLAN, cufftMakePlan1d(plan, 16, CUFFT_Z2Z, 1, &size));
    EXPECT(CUFFT_NOT_SUPPORTED, cufftXtSetGPUs(plan, 2, n));
    OK(cufftDestroy(plan));

    OK(cufftCreate(&unused));
    EXPECT(CUFFT_INVALID_PLAN, cufftExecZ2Z(plan, (void*)input, (void*)output, CUFFT_FORWARD));
    EXPECT(CUFFT_INVALID_PLAN, cufftSetStream(0, 0));
    EXPECT(CUFFT_INVALID_SIZE, cufftMakePlanMany64(unused, 2, vast, NULL, 1, 0, NULL, 1, 0, CUFFT_C2C, 1, &size));
    EXPECT(CUFFT_INVALID_PLAN, cufftDestroy(plan));
    OK(cudaDeviceSynchronize());
    EXPECT(1, isnan(output[0]) != 0);
    EXPECT(CUFFT_INVALID_VALUE, cufftCreate(NULL));
}

int main(void) {
    input = managed(ROOM * sizeof *input), output = managed(ROOM * sizeof *output);
    layouts();
    own_workspace();
    refusals();
    return failures != 0;
}
