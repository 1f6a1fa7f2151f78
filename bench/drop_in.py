"""Times whichever cuFFT the process has: the queueing of a small transform, and transforms with callbacks."""

import ctypes
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

import cupy
import nvmath

from bench.cells import print_row

BYTES = 256 << 20
WINDOW = """__device__ float2 window(void* start, unsigned long long offset, void* weights, void*) {
    float2 value = ((float2*)start)[offset];
    float weight = ((float*)weights)[offset % 1024];
    return {value.x * weight, value.y * weight};
}"""

# A length, who calls the library, and the microseconds.
Row = tuple[int, str, float]


def noise(*shape: int) -> cupy.ndarray:
    return cupy.random.default_rng(1).standard_normal((*shape[:-1], 2 * shape[-1]), "float32").view("complex64")


def check(result: cupy.ndarray, expected: cupy.ndarray) -> None:
    if not cupy.linalg.norm(result - expected) < 2e-6 * cupy.linalg.norm(expected):
        raise ValueError("the result is wrong")


def queueing() -> Iterator[Row]:
    """Each time is the host's, and includes that of a call from Python."""
    for length in (64, 1024):
        signal, result = noise(1, length), cupy.full(length, cupy.nan, "complex64")
        plan = cupy.cuda.cufft.Plan1d(length, cupy.cuda.cufft.CUFFT_C2C, 1)
        execute = ctypes.CDLL("libcufft.so.12").cufftExecC2C
        arguments = (plan.handle, ctypes.c_void_p(signal.data.ptr), ctypes.c_void_p(result.data.ptr), -1)
        times = []
        for _ in range(201):
            cupy.cuda.Device().synchronize()
            start = time.perf_counter()
            for _ in range(100):
                execute(*arguments)
            times.append((time.perf_counter() - start) * 1e4)
        points = cupy.arange(length)
        check(result, signal[0] @ cupy.exp(-2j * cupy.pi / length * cupy.outer(points, points)))
        yield length, "queued", statistics.median(times)


def microseconds(run: Callable[[], cupy.ndarray], expected: cupy.ndarray) -> float:
    check(run(), expected)
    events = [cupy.cuda.Event() for _ in range(22)]
    for event in events:
        run()
        event.record()
    events[-1].synchronize()
    return 1e3 * float(statistics.median(map(cupy.cuda.get_elapsed_time, events, events[1:])))


def callbacks() -> Iterator[Row]:
    def window(start: cupy.ndarray, offset: int, weights: cupy.ndarray, _: object) -> cupy.ndarray:
        return start[offset] * weights[offset & 1023]

    def copy(start: cupy.ndarray, offset: int, value: complex, _: object, __: object) -> None:
        start[offset] = value

    weights = noise(512).view("float32")
    prolog = {"ltoir": nvmath.fft.compile_prolog(window, "complex64", "float32"), "data": weights.data.ptr}
    epilog = {"ltoir": nvmath.fft.compile_epilog(copy, "complex64", "float32")}
    # cuFFT 12.0 makes no plan for CuPy with a store callback too.
    settings = {"cb_load": WINDOW, "cb_load_name": "window", "cb_load_data": weights.data, "cb_ver": "jit"}
    for length in (64, 1000, 1009, 1024, 4096, 16384, 1 << 20):
        signals = noise(BYTES // 8 // length, length)
        expected = cupy.fft.fft(signals * weights[cupy.arange(signals.size) % 1024].reshape(signals.shape))
        with cupy.fft.config.set_cufft_callbacks(**settings):
            yield length, "CuPy", microseconds(partial(cupy.fft.fft, signals), expected)
        with nvmath.fft.FFT(signals, axes=[1]) as fft:
            fft.plan(prolog=prolog, epilog=epilog)
            yield length, "nvmath-python", microseconds(fft.execute, expected)


if __name__ == "__main__":
    library = "fftdx" if hasattr(ctypes.CDLL(None), "fftdxExecutions") else "cuFFT"
    for table, rows, decimals in (("length of one transform", queueing, 2), ("length, with callbacks", callbacks, 0)):
        for length, caller, value in rows():
            print_row(table, length, {f"{caller} on {library}": f"{value:.{decimals}f}"})
