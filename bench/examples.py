"""Times the examples and small arrays beside PyTorch and cuFFT, checks every result, and prints the times."""

import argparse
import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cupy
import torch

from bench import jobs
from bench.cells import print_row
from bench.contest import Contest, Run, checked_time, microseconds, poisoned
from fftdx import Kernel


def cufft_plan(axes: tuple[int, ...], kind: int, batch: int) -> cupy.cuda.cufft.PlanNd:
    """cuFFT's own plan for buffers that exist, with none of the copies that `torch.fft` makes."""
    return cupy.cuda.cufft.PlanNd(axes, None, 1, 0, None, 1, 0, kind, batch, "C", len(axes) - 1, None)


def gated_convolution(u: torch.Tensor, gate: torch.Tensor, spectra: torch.Tensor) -> torch.Tensor:
    """The spectra carry the scale."""
    length = u.shape[-1]
    products = torch.fft.rfft(u.to(spectra.real.dtype), 2 * length) * spectra
    return (torch.fft.irfft(products, norm="forward")[..., :length] * gate).to(u.dtype)


def long_convolution(folder: Path, length: int) -> Contest:
    channels = 768
    u, gate = torch.randn(2, (1 << 16) // length, channels, length, dtype=torch.bfloat16)
    taps, filters = torch.randn(channels, length), poisoned(channels, length + 1, dtype=torch.complex64)
    prepare, mix = (Kernel(folder / f"long_convolution_{length}.ptx", name) for name in ("prepare", "mix"))
    prepare.launch(channels, taps, filters)
    y = poisoned(*u.shape, dtype=torch.bfloat16)

    def ours() -> torch.Tensor:
        mix.launch(u.numel() // length, u, gate, filters, y)
        return y

    spectra = torch.fft.rfft(taps.double(), 2 * length, norm="forward")
    ways = {"PyTorch": gated_convolution, "compiled": torch.compile(gated_convolution, dynamic=False)}
    peers: dict[str, Run] = {name: partial(way, u, gate, spectra.cfloat()) for name, way in ways.items()}
    expected = gated_convolution(u.double(), gate, spectra)
    name = f"long convolution, {len(u)} × {channels} × {length}"
    return Contest(name, ours, peers, expected, 2e-3, 3 * u.nbytes + filters.nbytes)


def convolution_3d(folder: Path) -> Contest:
    size, pitch = 256, 132
    volume, taps = torch.randn(2, size, size, size)
    spectrum, gains = torch.zeros(2, size, size, pitch, dtype=torch.complex64)
    names = ("along_x", "along_y", "along_z", "filter_along_z", "back_along_y", "back_along_x")
    x, y, z, through_z, back_y, back_x = (Kernel(folder / "convolution_3d.ptx", f"{name}_{size}") for name in names)
    rows, lines, result = size * size, size * pitch, poisoned(size, size, size)
    x.launch(rows, taps, gains)
    y.launch(lines, gains)
    z.launch(lines, gains)

    def ours() -> torch.Tensor:
        x.launch(rows, volume, spectrum)
        y.launch(lines, spectrum)
        through_z.launch(lines, spectrum, gains)
        back_y.launch(lines, spectrum)
        back_x.launch(rows, spectrum, result)
        return result

    cufft, exact = cupy.cuda.cufft, torch.fft.rfftn(taps.double())
    scaled = (exact / size**3).cfloat().contiguous()
    bins, theirs = torch.empty_like(scaled), poisoned(size, size, size)
    there, back = (cufft_plan((size,) * 3, kind, 1) for kind in (cufft.CUFFT_R2C, cufft.CUFFT_C2R))
    from_volume, in_bins, to_result = (cupy.from_dlpack(tensor) for tensor in (volume, bins, theirs))

    def peer() -> torch.Tensor:
        there.fft(from_volume, in_bins, cufft.CUFFT_FORWARD)
        bins.mul_(scaled)
        back.fft(in_bins, to_result, cufft.CUFFT_INVERSE)
        return theirs

    expected = torch.fft.irfftn(torch.fft.rfftn(volume.double()) * exact)
    return Contest("3D convolution, 256³", ours, {"cuFFT": peer}, expected, 1e-6, 2 * volume.nbytes + bins.nbytes)


def arrays(folder: Path, *axes: int) -> Contest:
    size = math.prod(axes)
    signals = torch.randn((1 << 26) // size, *axes, dtype=torch.complex64)
    kernel = Kernel(folder / "arrays.ptx", "_".join(["array", *map(str, axes)]))
    mine, theirs = poisoned(2, *signals.shape, dtype=torch.complex64)
    there = cufft_plan(axes, cupy.cuda.cufft.CUFFT_C2C, len(signals))
    source, target = cupy.from_dlpack(signals), cupy.from_dlpack(theirs)

    def ours() -> torch.Tensor:
        kernel.launch(len(signals), signals, mine)
        return mine

    def peer() -> torch.Tensor:
        there.fft(source, target, cupy.cuda.cufft.CUFFT_FORWARD)
        return theirs

    expected = torch.fft.fftn(signals.cdouble(), axes)
    name = f"{len(signals)} FFTs of {' × '.join(map(str, axes))}"
    return Contest(name, ours, {"cuFFT": peer}, expected, 4e-7, 2 * signals.nbytes)


def contests(folder: Path) -> Iterator[Contest]:
    for axes in ((32, 32), (60, 100), (128, 128), (16, 16, 16)):
        yield arrays(folder, *axes)
    yield convolution_3d(folder)
    for length in (256, 1024, 4096, 16384):
        yield long_convolution(folder, length)


def report(table: str, contest: Contest, time_per_byte: float) -> None:
    ours = checked_time(contest, "fftdx", contest.ours)
    limit = max(contest.least_bytes * time_per_byte, contest.least_microseconds)
    peers = {name: checked_time(contest, name, run) for name, run in contest.peers.items()}
    cells = {
        "limit": f"{limit:.0f}",
        "peers": ", ".join(f"{time:.0f} {name}" for name, time in peers.items()),
        "fftdx": f"{ours:.0f}",
        "speed-up": f"{min(peers.values()) / ours:.2f}",
        "share of limit": f"{limit / ours:.0%}",
    }
    print_row(table, contest.name, cells)
    if rivals := {name: checked_time(contest, name, run) for name, run in contest.on_cufftdx.items()}:
        time, best = min((time, name) for name, time in rivals.items())
        cells = {"kernels": str(len(rivals)), "the best": best, "its time": f"{time:.0f}"}
        print_row("job on cuFFTDx", contest.name, cells | {"our speed-up": f"{time / ours:.2f}"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where `fftdx-bench examples` put the PTX")
    parser.add_argument("--jobs", action="store_true", help="time only the six whole jobs")
    parser.add_argument("--seed", type=int, default=2, help="of the data; the configurations were chosen on 1")
    arguments = parser.parse_args()
    torch.set_default_device("cuda")
    torch.manual_seed(arguments.seed)
    source, target = torch.rand(2, 1 << 27)
    time_per_byte = microseconds(partial(target.copy_, source)) / (2 * source.nbytes)

    for job in jobs.ALL:
        report("job", job(arguments.folder), time_per_byte)
    for contest in () if arguments.jobs else contests(arguments.folder):
        report("application", contest, time_per_byte)


if __name__ == "__main__":
    main()
