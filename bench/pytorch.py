"""Times the Python package beside plain and compiled PyTorch, checks every result, and prints the times."""

import argparse
import time
from collections.abc import Callable, Iterator
from functools import partial

import cupy
import fftdx.torch
import torch

import fftdx
from bench.cells import print_row
from bench.contest import Contest, Results, checked_time, in_pytorch

CHANNELS = 768
FNO_WIDTH, FNO_MODES = 32, 16


def gated(u: torch.Tensor, taps: torch.Tensor, pregate: torch.Tensor, gate: torch.Tensor) -> torch.Tensor:
    length = u.shape[-1]
    spectra = torch.fft.rfft(taps, 2 * length, norm="forward")
    products = torch.fft.rfft((u * pregate).to(taps.dtype), 2 * length) * spectra
    return torch.fft.irfft(products, norm="forward")[..., :length].to(u.dtype) * gate


def with_gradients(layer: Callable[..., torch.Tensor], gradient: torch.Tensor, *leaves: torch.Tensor) -> Results:
    y = layer(*leaves)
    gradients = torch.autograd.grad(y, leaves, gradient)
    return y.detach(), *gradients


def convolution(length: int) -> Contest:
    shape = (max((1 << 17) // length, 2), CHANNELS, length)
    gradient, u, pregate, gate = (torch.randn(shape, dtype=torch.bfloat16) for _ in range(4))
    leaves = [each.requires_grad_() for each in (u, torch.randn(shape[1:]) / length**0.5, pregate, gate)]

    def ours(u: torch.Tensor, taps: torch.Tensor, pregate: torch.Tensor, gate: torch.Tensor) -> torch.Tensor:
        return fftdx.torch.convolve(u, taps, pregate=pregate, gate=gate)

    ways = {"PyTorch": gated, "compiled": torch.compile(gated, dynamic=False)}
    expected = with_gradients(gated, gradient.double(), *(each.detach().double().requires_grad_() for each in leaves))
    return Contest(
        f"gated convolution and its gradients, {' × '.join(map(str, shape))}",
        partial(with_gradients, ours, gradient, *leaves),
        {name: partial(with_gradients, way, gradient, *leaves) for name, way in ways.items()},
        expected,
        1e-2,
    )


def mix_modes(bins: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    mixed = torch.zeros_like(bins)
    for rows, part in zip((slice(FNO_MODES), slice(-FNO_MODES, None)), weights, strict=True):
        mixed[..., rows, :FNO_MODES] = torch.einsum("bixy,ioxy->boxy", bins[..., rows, :FNO_MODES], part)
    return mixed


def spectral_layer(size: int) -> Contest:
    x = torch.randn((1 << 21) // size**2, FNO_WIDTH, size, size)
    weights = torch.randn(2, FNO_WIDTH, FNO_WIDTH, FNO_MODES, FNO_MODES, dtype=torch.complex64)
    # The first column must stay Hermitian, or else cuFFT's inverse is undefined.
    above, below = weights[..., 0]
    above[..., 0].imag, below[..., 0], below[..., 1:] = 0, 0, above[..., 1:].flip(-1).conj()

    def ours() -> torch.Tensor:
        return fftdx.torch.irfft2(mix_modes(fftdx.torch.rfft2(x, keep=(-1, FNO_MODES)), weights), (size, size))

    def theirs(x: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
        return torch.fft.irfft2(mix_modes(torch.fft.rfft2(x), weights), (size, size))

    name = f"FNO layer, {len(x)} × {FNO_WIDTH} × {size}²"
    return Contest(name, ours, in_pytorch(theirs, x, weights), theirs(x.double(), weights.cdouble()), 2e-6)


def halves(height: int, width: int) -> Contest:
    x = torch.randn((1 << 26) // (height * width), height, width, dtype=torch.float16)

    def ours() -> torch.Tensor:
        return torch.view_as_real(fftdx.rfft2(x, dtype=torch.complex32))

    def theirs(x: torch.Tensor) -> torch.Tensor:
        return torch.view_as_real(torch.fft.rfft2(x.float())).half()

    expected = torch.view_as_real(torch.fft.rfft2(x.double()))
    return Contest(f"`rfft2` of f16, {len(x)} × {height} × {width}", ours, in_pytorch(theirs, x), expected, 1e-3)


def plain(shape: tuple[int, ...], axis: int) -> Contest:
    x = torch.randn(shape, dtype=torch.complex64)
    peers = in_pytorch(lambda x: torch.fft.fft(x, dim=axis), x)
    name = f"`fft` along axis {axis} of {' × '.join(map(str, shape))}"
    return Contest(name, partial(fftdx.fft, x, axis=axis), peers, torch.fft.fft(x.cdouble(), dim=axis), 1e-6)


def contests() -> Iterator[Callable[[], Contest]]:
    yield from (partial(convolution, length) for length in (1024, 4096, 16384, 131072))
    yield from (partial(spectral_layer, size) for size in (64, 128, 256, 512))
    yield from (partial(halves, *shape) for shape in ((192, 192), (512, 768)))
    yield from (partial(plain, (16, 64, 256, 256), axis) for axis in (1, 2))
    yield from (partial(plain, shape, 1) for shape in ((16384, 4096), (4, 1 << 24)))


def host_microseconds(call: Callable[[], object]) -> float:
    """The mean of the best of five rounds, each too short to fill the launch queue."""
    rounds = []
    for _ in range(5):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(500):
            call()
        rounds.append((time.perf_counter() - start) / 500 * 1e6)
    return min(rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2, help="of the data")
    arguments = parser.parse_args()
    torch.manual_seed(arguments.seed)

    for make in contests():
        # Only here, since a default device slows every call.
        with torch.device("cuda"):
            contest = make()
        torch.compiler.reset()
        eager, compiled = (checked_time(contest, name, run) for name, run in contest.peers.items())
        ours = checked_time(contest, "fftdx", contest.ours)
        times = {"PyTorch": f"{eager:.0f}", "compiled": f"{compiled:.0f}", "fftdx": f"{ours:.0f}"}
        print_row("work in Python", contest.name, times | {"speed-up": f"{min(eager, compiled) / ours:.2f}"})

    x = torch.randn(4, 64, dtype=torch.complex64, device="cuda")
    calls = {
        "`torch.fft.fft`": partial(torch.fft.fft, x),
        "`fftdx.fft` of a tensor": partial(fftdx.fft, x),
        "`fftdx.fft` of a CuPy array": partial(fftdx.fft, cupy.from_dlpack(x)),
        "the same with a fused function": partial(fftdx.fft, cupy.from_dlpack(x), load=lambda value: 2 * value),
        "`fftdx.torch.fft`": partial(fftdx.torch.fft, x),
    }
    for name, call in calls.items():
        print_row("call from Python", name, {"µs on the host": f"{host_microseconds(call):.1f}"})


if __name__ == "__main__":
    main()
