// The benchmark's workloads around cuFFTDx's transforms. build.cpp defines the capitalised constants, and so does
// on_header.cu, which runs the same kernels on fftdx's headers.
extern "C" __device__ void forward_fft(void*, void*), inverse_fft(void*, void*);
extern __shared__ __align__(16) unsigned char shared[];

#if LANES == 2
// The same part of two signals' points.
struct Real { unsigned halves; };
struct __align__(4) Stored { unsigned parts; };

__device__ Real operator*(Real a, Real b) {
    asm("mul.f16x2 %0, %0, %1;" : "+r"(a.halves) : "r"(b.halves));
    return a;
}
__device__ Real operator-(Real a) {
    asm("neg.f16x2 %0, %0;" : "+r"(a.halves));
    return a;
}
__device__ Real fma(Real a, Real b, Real c) {
    asm("fma.rn.f16x2 %0, %0, %1, %2;" : "+r"(a.halves) : "r"(b.halves), "r"(c.halves));
    return a;
}
#else
using Real = SCALAR;
#endif

struct __align__(2 * sizeof(Real)) Point { Real re, im; };

#if LANES == 2
// Swaps between two signals' points and their real and imaginary parts.
__device__ uint2 transpose(unsigned a, unsigned b) { return {__byte_perm(a, b, 0x5410), __byte_perm(a, b, 0x7632)}; }

__device__ void read(Point& to, const Stored* from, unsigned next_row) {
    uint2 parts = transpose(from[0].parts, from[next_row].parts);
    to = {{parts.x}, {parts.y}};
}
__device__ void write(Point from, Stored* to, unsigned next_row) {
    uint2 points = transpose(from.re.halves, from.im.halves);
    to[0] = {points.x}, to[next_row] = {points.y};
}
#else
using Stored = Point;
template <class T> __device__ void read(T& to, const T* from, unsigned) { to = *from; }
template <class T> __device__ void write(T from, T* to, unsigned) { *to = from; }
#endif

#ifdef MIN_BLOCKS
#define COALESCES (STRIDE == 1 && LANES == 1 && SLOTS % 32 == 0)
#endif

// One side of a transform: rows of `length` elements in memory, which threads hold as `Held`.
template <class Held, class InMemory, unsigned length> struct Side {
    static constexpr unsigned BYTES = length * sizeof(InMemory);
    static __device__ size_t first() {
        return (size_t(blockIdx.x) * SLOTS + (SLOTS > 1 ? threadIdx.y : 0)) * LANES * length;
    }
    // This thread's row in the block that is so many `blocks` later.
    static __device__ const void* row(const void* rows, unsigned blocks) {
        return (const InMemory*)rows + first() + size_t(blocks) * SLOTS * LANES * length;
    }
    template <class Visit> static __device__ void each(Point* x, Visit visit) {
#pragma unroll
        for (unsigned r = 0; r * STRIDE < length; ++r) {
            unsigned at = threadIdx.x + r * STRIDE;
            if ((r + 1) * STRIDE <= length || at < length) visit(((Held*)x)[r], at);
        }
    }
#if COALESCES
    // Where a thread holds a whole signal, a group of lanes moves 64 bytes of one row at a time, as in fftdx.
    static constexpr unsigned GROUP = 64 / sizeof(Held), PADDED_LENGTH = (length + GROUP - 1) / GROUP * GROUP;
    // The lanes that move the run from `start`: its length, up to a power of two.
    static __device__ unsigned width_at(unsigned start) {
        unsigned len = length - start < GROUP ? length - start : GROUP;
        return len > 8 ? 16 : len > 4 ? 8 : len > 2 ? 4 : len;
    }
    static __device__ void transpose(Held* runs) {
#pragma unroll
        for (unsigned start = 0; start < length; start += GROUP) {
#pragma unroll
            for (unsigned bit = 1; bit < GROUP; bit *= 2) {
#pragma unroll
                for (unsigned pair = 0; pair < GROUP / 2; ++pair) {
                    if (bit >= width_at(start) || pair >= width_at(start) / 2) continue;
                    Held* lower = runs + start + 2 * pair - pair % bit;
#pragma unroll
                    for (unsigned part = 0; part < sizeof(Held) / sizeof(Real); ++part) {
                        Real &low = ((Real*)lower)[part], &high = ((Real*)(lower + bit))[part];
                        Real received = __shfl_xor_sync(~0u, threadIdx.y & bit ? low : high, bit);
                        low = threadIdx.y & bit ? received : low;
                        high = threadIdx.y & bit ? high : received;
                    }
                }
            }
        }
    }
    // It goes row by row, so that accesses to one sector follow each other.
    template <bool loads> static __device__ void move_together(Point* x, Held* rows) {
        Held runs[PADDED_LENGTH]{};
#pragma unroll
        for (unsigned i = 0; i < length; ++i) if (!loads) runs[i] = ((Held*)x)[i];
        if (!loads) transpose(runs);
#pragma unroll
        for (unsigned row = 0; row < GROUP; ++row) {
#pragma unroll
            for (unsigned start = 0; start < length; start += GROUP) {
                unsigned column = threadIdx.y % width_at(start);
                if (row >= width_at(start) || start + column >= length) continue;
                Held* place = rows + first() - column * length + column + (row * length + start);
                if (loads) runs[start + row] = *place;
                else *place = runs[start + row];
            }
        }
        if (loads) transpose(runs);
#pragma unroll
        for (unsigned i = 0; i < length; ++i) if (loads) ((Held*)x)[i] = runs[i];
    }
    static __device__ void load_together(Point* x, const void* rows) { move_together<true>(x, (Held*)rows); }
    static __device__ void store_together(Point* x, void* rows) { move_together<false>(x, (Held*)rows); }
#endif
    static __device__ void load(Point* x, const void* rows) {
        each(x, [&](Held& held, unsigned at) { read(held, (const InMemory*)rows + first() + at, length); });
    }
    static __device__ void store(Point* x, void* rows) {
        each(x, [&](Held& held, unsigned at) { write(held, (InMemory*)rows + first() + at, length); });
    }
};

#if !IS_REAL
using Samples = Side<Point, Stored, LENGTH>;
#elif FOLDED
using Samples = Side<Point, Stored, LENGTH / 2>;
using FirstHalf = Side<Point, Stored, LENGTH / 4>;
#else
using Samples = Side<Real, Real, LENGTH>;
using FirstHalf = Side<Real, Real, LENGTH / 2>;
#endif
using Bins = Side<Point, Stored, IS_REAL ? LENGTH / 2 + 1 : LENGTH>;

// Asks the L2 cache for a later block's input, as far ahead as fftdx's loads do, and for rows as long.
template <class From> __device__ void prefetch(const void* input) {
    constexpr unsigned BLOCK_BYTES = From::BYTES * SLOTS * LANES, AHEAD = (4 << 20) / BLOCK_BYTES;
    if (blockIdx.x + AHEAD >= gridDim.x) return;
#pragma unroll
    for (unsigned first = 0; first < From::BYTES * LANES; first += 128 * STRIDE) {
        unsigned at = first + 128 * threadIdx.x;
        if (at < From::BYTES * LANES) {
            asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(From::row(input, AHEAD)) + at));
        }
    }
}

__device__ void scale(Point& z, Real by) { z = {z.re * by, z.im * by}; }
__device__ void scale(Real& x, Real by) { x = x * by; }

// A real signal goes there and back.
__device__ __forceinline__ void repeat(Point* x, const Stored* operand, unsigned repeats) {
    Point by;
    read(by, operand, 0);
#pragma unroll 1
    for (unsigned i = 0; i < repeats; ++i) {
        forward_fft(x, shared);
        if (IS_REAL) inverse_fft(x, shared);
        Samples::each(x, [&](auto& held, unsigned) { scale(held, by.re); });
    }
}

__device__ __forceinline__ void convolve(Point* x, const Stored* gains) {
    forward_fft(x, shared);
    Bins::each(x, [&](Point& z, unsigned at) {
        Point h;
        read(h, gains + at, 0);
        z = {fma(-z.im, h.im, z.re * h.re), fma(z.im, h.re, z.re * h.im)};
    });
    inverse_fft(x, shared);
}

#define KERNEL(name, From, To, start, body, bounds, unaliased, prefetches, ...) \
    extern "C" __launch_bounds__ bounds __global__ \
    void name(const void* unaliased input, void* unaliased output, const Stored* unaliased operand, unsigned repeats) { \
        Point x[STORAGE] start; \
        From::load##__VA_ARGS__(x, input); \
        if (prefetches) prefetch<From>(input); \
        body; \
        To::store##__VA_ARGS__(x, output); \
    }

// The arguments after the suffix are the aids: launch bounds in brackets, `__restrict__` or nothing, a prefetch, and
// perhaps `_together`.
#define REPEATED(suffix, ...) KERNEL(repeated##suffix, Samples, Samples, , repeat(x, operand, repeats), __VA_ARGS__)
#define INVERSE(suffix, ...) KERNEL(inverse##suffix, Bins, Samples, , inverse_fft(x, shared), __VA_ARGS__)
#define FROM_MEMORY(suffix, ...) \
    KERNEL(once##suffix, Samples, Bins, , forward_fft(x, shared), __VA_ARGS__) \
    KERNEL(conv##suffix, Samples, Samples, , convolve(x, operand), __VA_ARGS__) \
    PADDED(suffix, __VA_ARGS__)

#ifdef MIN_BLOCKS
#if IS_REAL && (LENGTH & (LENGTH - 1)) == 0
#define PADDED(suffix, ...) KERNEL(padded##suffix, FirstHalf, FirstHalf, {}, convolve(x, operand), __VA_ARGS__)
#else
#define PADDED(...)
#endif
#define UNBOUNDED (THREADS * SLOTS)
#define BOUNDED (THREADS * SLOTS, MIN_BLOCKS)
#define IS_LONG (LENGTH * LANES * VALUE_BYTES / (1 + IS_REAL) >= 65536)

REPEATED(, UNBOUNDED, , false)
REPEATED(_bounded, BOUNDED, , false)
INVERSE(, UNBOUNDED, , false)
FROM_MEMORY(, UNBOUNDED, , false)
FROM_MEMORY(_unaliased, UNBOUNDED, __restrict__, IS_LONG)
FROM_MEMORY(_bounded, BOUNDED, __restrict__, false)
#if COALESCES
REPEATED(_coalesced, UNBOUNDED, , false, _together)
FROM_MEMORY(_coalesced, UNBOUNDED, __restrict__, false, _together)
#endif
#if IS_LONG
FROM_MEMORY(_prefetched, BOUNDED, __restrict__, true)
#endif
#endif
