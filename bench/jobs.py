"""Six whole jobs, each done by an example's kernels and by PyTorch."""

import csv
import math
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy
import torch
import torchaudio

from bench.contest import Contest, Results, Run, in_pytorch, poisoned
from bench.on_cufftdx import Rival, rivals
from fftdx import Kernel

PUBLISHED = Path(__file__).parent.parent / "docs" / "h100" / "kernels.csv"


def resident_items(ptx: Path, name: str) -> int:
    """The items that the GPU holds at once. A job that shares its frames among that many has no last, idle wave."""
    processors = int(torch.cuda.get_device_properties().multi_processor_count)
    comment = re.findall(rf"\.entry {name}\([^)]*\)\n// fftdx (.*)", ptx.read_text())[0]
    shape = dict(field.split("=") for field in comment.split())
    return processors * int(shape["min_blocks_per_sm"]) * int(shape["items_per_block"])


def masked(signals: torch.Tensor, masks: torch.Tensor, window: torch.Tensor) -> torch.Tensor:
    bins = torch.stft(signals, 1024, 256, window=window, return_complex=True)
    return torch.istft(bins * masks.mT, 1024, 256, window=window, length=signals.shape[1])


def stft_filter(folder: Path) -> Contest:
    count, samples = 32, 1_440_000
    signals, masks, window = (
        torch.randn(count, samples),
        torch.rand(count, 1 + samples // 256, 513),
        torch.hann_window(1024),
    )
    dual = window / window.square().view(4, 256).sum(0).repeat(4)
    kernel, output = Kernel(folder / "stft_filter.ptx", "stft_filter"), poisoned(count, samples)
    batch = resident_items(folder / "stft_filter.ptx", "stft_filter") // count * count

    def ours() -> torch.Tensor:
        kernel.launch(batch, signals, masks, window, dual, output, samples)
        return output

    shares = torch.nn.functional.fold(
        (window * dual)[:, None].repeat(1, masks.shape[1]), (1, samples + 1024), (1, 1024), stride=256
    )
    gains, scaled_dual = 1 / shares.flatten()[512:], dual / 1024

    def theirs(rival: Rival) -> torch.Tensor:
        runs = rival.resident_items() // count
        sizes = (numpy.int32(size) for size in (samples, runs, math.ceil((512 + samples) / 256 / runs)))
        rival.launch(runs * count, signals, masks, window, scaled_dual, gains, output, *sizes)
        return output

    on_cufftdx: dict[str, Run] = {rival.name: partial(theirs, rival) for rival in rivals(folder / "stft_filter")}
    peers, expected = in_pytorch(masked, signals, masks, window), masked(signals.double(), masks, window.double())
    name = "STFT, real mask and inverse: 32 × 1,440,000 samples, 1024 points, hop 256"
    return Contest(name, ours, peers, expected, 1e-6, 2 * signals.nbytes + masks.nbytes, 0, on_cufftdx)


def range_doppler(echoes: torch.Tensor, spectrum: torch.Tensor, window: torch.Tensor) -> Results:
    compressed = torch.fft.ifft(torch.fft.fft(torch.view_as_complex(echoes.to(window.dtype))) * spectrum)
    power = torch.view_as_real(torch.fft.fft(compressed * window[:, None], dim=1)).square().sum(-1)
    decibels = 10 * power.log10()
    return decibels, decibels.amax(-1)


def radar(folder: Path) -> Contest:
    shape = cubes, pulses, gates = 32, 256, 4096
    echoes = torch.randint(-8000, 8000, (*shape, 2), dtype=torch.int16)
    pulse, window = torch.randn(gates, dtype=torch.complex64), torch.hamming_window(pulses)
    prepare, compress, doppler = (Kernel(folder / "radar.ptx", name) for name in ("prepare", "compress", "doppler"))
    matched, compressed = poisoned(gates, dtype=torch.complex64), poisoned(*shape, dtype=torch.complex64)
    decibels, peaks = poisoned(*shape), poisoned(cubes, pulses)
    prepare.launch(1, pulse, matched)

    def ours() -> Results:
        peaks.fill_(-math.inf)
        compress.launch(cubes * pulses, echoes, matched, compressed)
        doppler.launch(cubes * gates, compressed, window, decibels, peaks)
        return decibels, peaks

    spectrum = torch.fft.fft(pulse.cdouble()).conj().resolve_conj()
    peers, expected = (
        in_pytorch(range_doppler, echoes, spectrum.cfloat(), window),
        range_doppler(echoes, spectrum, window.double()),
    )
    name = "radar: 32 × 256 × 4096 of 16-bit IQ"
    return Contest(name, ours, peers, expected, 1e-6, echoes.nbytes + 2 * compressed.nbytes + decibels.nbytes)


def kerr(fields: torch.Tensor, time: float) -> torch.Tensor:
    re, im = torch.view_as_real(fields).unbind(-1)
    angle = time * (re * re + im * im)
    sin, cos = angle.sin(), angle.cos()
    return torch.view_as_complex(torch.stack((re * cos - im * sin, re * sin + im * cos), -1))


def propagate(
    nonlinear: Callable[[torch.Tensor, float], torch.Tensor],
    fields: torch.Tensor,
    dispersion: torch.Tensor,
    step: float,
    steps: int,
) -> Results:
    dispersion = dispersion / len(dispersion)
    for done in range(steps):
        fields = torch.fft.ifft(
            torch.fft.fft(nonlinear(fields, step if done else step / 2)) * dispersion, norm="forward"
        )
    fields = nonlinear(fields, step / 2)
    return fields, fields.abs().square().sum(-1)


def nanoseconds_in_registers(size: int) -> float:
    """Our best published time for one complex FFT."""
    with PUBLISHED.open() as file:
        rows = [
            row
            for row in csv.DictReader(file)
            if (row["who"], row["work"], row["format"]) == ("fftdx", "repeated", "f32")
        ]
    return min(float(row["ns_per_1024_points"]) for row in rows if int(row["n"]) == size) * size / 1024


def split_step(folder: Path) -> Contest:
    rows, points, step, steps = 8192, 2048, 0.005, 200
    initial = torch.randn(rows, points, dtype=torch.complex64)
    wavenumbers = torch.fft.fftfreq(points, 60 / points / math.tau, dtype=torch.float64)
    dispersion = torch.exp(-0.5j * step * wavenumbers.square()).cfloat()
    kernel = Kernel(folder / "split_step.ptx", "split_step")
    fields, energies = poisoned(rows, points, dtype=torch.complex64), poisoned(rows)

    def ours() -> Results:
        kernel.launch(rows, initial, dispersion, fields, energies, step, steps)
        return fields, energies

    scaled_dispersion = dispersion / points

    def theirs(rival: Rival) -> Results:
        energies.zero_()
        rival.launch(rows, initial, scaled_dispersion, fields, energies, numpy.float32(step), numpy.uint32(steps))
        return fields, energies

    def by_polar(fields: torch.Tensor, time: float) -> torch.Tensor:
        return fields * torch.exp(1j * time * fields.abs().square())

    ways = {"PyTorch": by_polar, "compiled": torch.compile(kerr, dynamic=False)}
    peers: dict[str, Run] = {
        name: partial(propagate, way, initial, dispersion, step, steps) for name, way in ways.items()
    }
    expected = propagate(by_polar, initial.cdouble(), dispersion.cdouble(), step, steps)
    least = 2 * steps * rows * nanoseconds_in_registers(points) / 1000
    on_cufftdx: dict[str, Run] = {rival.name: partial(theirs, rival) for rival in rivals(folder / "split_step")}
    name = "split steps: 8192 × 2048 points, 200 steps"
    return Contest(name, ours, peers, expected, 1e-4, 2 * initial.nbytes, least, on_cufftdx)


def density(signals: torch.Tensor, window: torch.Tensor, scales: torch.Tensor) -> torch.Tensor:
    frames = signals.unfold(-1, 1024, 512)
    bins = torch.fft.rfft((frames - frames.mean(-1, keepdim=True)) * window)
    return torch.view_as_real(bins).square().sum(-1).mean(1) * scales


def welch(folder: Path) -> Contest:
    count, samples = 64, 1 << 20
    signals, window = torch.rand(count, samples), torch.hann_window(1024)
    scale = 1 / float(window.square().sum())
    kernel, densities = Kernel(folder / "welch.ptx", "density"), poisoned(count, 513)
    batch = resident_items(folder / "welch.ptx", "density") // count * count

    def ours() -> torch.Tensor:
        densities.zero_()
        kernel.launch(batch, signals, window, densities, samples, scale)
        return densities

    scales = scale * torch.tensor([1.0] + [2.0] * 511 + [1.0])
    peers, expected = in_pytorch(density, signals, window, scales), density(signals.double(), window, scales)
    name = "Welch: 64 × 2²⁰ samples, 1024 points, half overlap"
    return Contest(name, ours, peers, expected, 1e-6, signals.nbytes)


def correlate(moved: torch.Tensor, fixed: torch.Tensor) -> Results:
    surfaces = torch.fft.irfft2(torch.sgn(torch.fft.rfft2(moved) * torch.fft.rfft2(fixed).conj()))
    scores, shifts = surfaces.flatten(1).max(1)
    return scores, shifts


def phase_correlation(folder: Path) -> Contest:
    pairs = 8192
    fixed, noise = torch.randn(2, pairs, 64, 64)
    rows, columns = (torch.arange(64) - torch.randint(64, (2, pairs, 1))) % 64
    moved = fixed[torch.arange(pairs)[:, None, None], rows[:, :, None], columns[:, None, :]] + noise
    kernel = Kernel(folder / "phase_correlation.ptx", "register")
    scores, shifts = poisoned(pairs), torch.full((pairs,), -1, dtype=torch.int32)

    def ours() -> Results:
        kernel.launch(pairs, moved, fixed, shifts.view(torch.uint32), scores)
        return scores, shifts

    expected = tuple(each.double() for each in correlate(moved.double(), fixed.double()))
    name = "phase correlation: 8192 pairs of 64 × 64"
    return Contest(name, ours, in_pytorch(correlate, moved, fixed), expected, 2e-6, 2 * fixed.nbytes)


def log_mel(folder: Path) -> Contest:
    samples = torch.rand(3600 * 16000) * 2 - 1

    def peer(dtype: torch.dtype) -> torch.nn.Sequential:
        mel = torchaudio.transforms.MelSpectrogram(16000, n_fft=400, hop_length=160, n_mels=80)
        return torch.nn.Sequential(mel, torchaudio.transforms.AmplitudeToDB()).to(dtype)

    eager, kernel = peer(torch.float32), Kernel(folder / "log_mel.ptx", "log_mel")
    bands = eager[0].mel_scale.fb.T
    counts = (bands > 0).sum(1)
    spans = torch.stack(((bands > 0).int().argmax(1), counts.cumsum(0) - counts, counts), 1).to(torch.uint32)
    tables = (eager[0].spectrogram.window, spans, torch.cat((bands[bands > 0], torch.zeros(402))))
    decibels = poisoned(80, 1 + len(samples) // 160)

    def ours() -> torch.Tensor:
        kernel.launch(decibels.shape[1], samples, *tables, decibels)
        return decibels

    peers, expected = in_pytorch(eager, samples), peer(torch.float64)(samples.double())
    return Contest("log-mel: an hour at 16 kHz", ours, peers, expected, 1e-5, samples.nbytes + decibels.nbytes)


ALL = (stft_filter, radar, split_step, welch, phase_correlation, log_mel)
