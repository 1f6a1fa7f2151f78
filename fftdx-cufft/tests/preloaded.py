"""Checks torch.fft and cupy.fft against NumPy, with fftdx in the place of cuFFT.

LD_PRELOAD=target/cufft/libcufft.so.12 python3 fftdx-cufft/tests/preloaded.py
"""

import ctypes
import itertools

import cupy
import numpy as np
import torch

executions = ctypes.CDLL(None).fftdxExecutions
executions.restype = ctypes.c_uint64

SHAPES = [(1024,), (7, 1000), (3, 1009), (1 << 20,), (100_003,), (5, 64, 48), (30, 17, 21), (2, 12, 10, 9)]
CALLS = ["fft", "ifft", "rfft", "irfft", "fft2", "ifft2", "rfft2", "irfft2", "fftn", "ifftn", "rfftn", "irfftn"]
LIBRARIES = {
    "torch": (torch.fft, lambda x: torch.from_numpy(x).cuda(), lambda x: x.cpu().numpy()),
    "cupy": (cupy.fft, cupy.asarray, cupy.asnumpy),
}


def check(library, real, shape, call, transposed, random):
    module, upload, download = LIBRARIES[library]
    values = random.standard_normal(shape).astype(real)
    if not call.startswith("rfft"):
        values = values + 1j * random.standard_normal(shape).astype(real)
    on_gpu = upload(values)
    if transposed:
        values, on_gpu = values.swapaxes(0, -1), on_gpu.swapaxes(0, -1)
    before = executions()
    result = download(getattr(module, call)(on_gpu))
    assert executions() > before, f"{library}.{call} of {shape} did not run on fftdx"
    expected = getattr(np.fft, call)(values.astype(np.result_type(values, np.float64)))
    return np.linalg.norm(result - expected) / np.linalg.norm(expected)


def main():
    random = np.random.default_rng(1)
    cases = [case for case in itertools.product(SHAPES, CALLS, [False, True]) if len(case[0]) > 1 or "2" not in case[1]]
    for library, (real, tolerance) in itertools.product(LIBRARIES, [(np.float32, 1e-6), (np.float64, 3e-15)]):
        errors = [check(library, real, *case, random) for case in cases]
        wrong = [case for case, error in zip(cases, errors, strict=True) if not error < tolerance]
        assert not wrong, f"{library} in {real.__name__}: {wrong}"
        print(f"{library}, {real.__name__}: {len(errors)} calls, largest relative error {max(errors):.1e}")
    print(f"fftdx ran {executions()} transforms")


if __name__ == "__main__":
    main()
