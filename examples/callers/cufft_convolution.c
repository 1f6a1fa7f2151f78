// Convolves 50 complex samples with 11 taps through cuFFT's interface, and checks that against the direct sum.
// It links to NVIDIA's library or to fftdx's:
//
//     cc cufft_convolution.c -lcufft -lcudart -lm -o convolution
//     LD_LIBRARY_PATH=target/cufft ./convolution
#include <complex.h>
#include <cuda_runtime_api.h>
#include <cufft.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 50, TAPS = 11, LENGTH = SAMPLES + TAPS - 1 };

#define CHECK(call)                                             \
    do {                                                        \
        int status = (call);                                    \
        if (status != 0) {                                      \
            fprintf(stderr, "%s returned %d\n", #call, status); \
            exit(1);                                            \
        }                                                       \
    } while (0)

static float complex draw(void) {
    float re = (float)rand() / RAND_MAX - 0.5f;
    return re + I * ((float)rand() / RAND_MAX - 0.5f);
}

int main(void) {
    float complex signal[SAMPLES], filter[TAPS], *rows;
    CHECK(cudaMallocManaged((void**)&rows, 2 * LENGTH * sizeof *rows, cudaMemAttachGlobal));
    for (int i = 0; i < LENGTH; i++) {
        rows[i] = i < SAMPLES ? (signal[i] = draw()) : 0;
        rows[LENGTH + i] = i < TAPS ? (filter[i] = draw()) : 0;
    }

    cufftHandle both, one;
    CHECK(cufftPlan1d(&both, LENGTH, CUFFT_C2C, 2));
    CHECK(cufftPlan1d(&one, LENGTH, CUFFT_C2C, 1));
    CHECK(cufftExecC2C(both, (cufftComplex*)rows, (cufftComplex*)rows, CUFFT_FORWARD));
    CHECK(cudaDeviceSynchronize());
    for (int k = 0; k < LENGTH; k++) rows[k] *= rows[LENGTH + k] / LENGTH;
    CHECK(cufftExecC2C(one, (cufftComplex*)rows, (cufftComplex*)rows, CUFFT_INVERSE));
    CHECK(cudaDeviceSynchronize());

    double off = 0, norm = 0;
    for (int n = 0; n < LENGTH; n++) {
        double complex sum = 0;
        for (int j = 0; j < TAPS; j++) sum += j <= n && n - j < SAMPLES ? (double complex)filter[j] * signal[n - j] : 0;
        off += pow(cabs(rows[n] - sum), 2);
        norm += pow(cabs(sum), 2);
        printf("%8.4f %8.4f\n", creal(rows[n]), cimag(rows[n]));
    }
    fprintf(stderr, "relative error %.1e\n", sqrt(off / norm));
    CHECK(cufftDestroy(both));
    CHECK(cufftDestroy(one));
    CHECK(cudaFree(rows));
    return !(sqrt(off / norm) < 1e-6);
}
