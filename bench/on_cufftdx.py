"""The kernels of `cufftdx/jobs.cu`, in each of cuFFTDx's configurations and under each limit on registers."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cupy
import numpy
import torch

LIMITS = (64, 103, 128, 171, 256)


@dataclass
class Rival:
    name: str
    function: cupy.RawKernel
    threads: int
    items_per_block: int
    shared_bytes: int

    def resident_items(self) -> int:
        blocks = cupy.cuda.driver.occupancyMaxActiveBlocksPerMultiprocessor(
            self.function.kernel.ptr, self.threads * self.items_per_block, self.shared_bytes
        )
        return int(torch.cuda.get_device_properties().multi_processor_count * blocks * self.items_per_block)

    def launch(self, batch: int, *arguments: torch.Tensor | numpy.generic) -> None:
        words = tuple(each if isinstance(each, numpy.generic) else numpy.uint64(each.data_ptr()) for each in arguments)
        grid, block = (batch // self.items_per_block,), (self.threads, self.items_per_block)
        with cupy.cuda.Stream.from_external(torch.cuda.current_stream()):
            self.function(grid, block, words, shared_mem=self.shared_bytes)


def rivals(folder: Path) -> Iterator[Rival]:
    with (folder / "all.csv").open() as file:
        for row in csv.DictReader(file):
            cubin = folder / row["file"]
            module = cupy.RawModule(path=str(cubin))
            shape = (int(row[key]) for key in ("threads_per_fft", "ffts_per_block", "shared_bytes"))
            threads, items, shared_bytes = shape
            for limit in LIMITS:
                if (entry := f"within_{limit}").encode() in cubin.read_bytes():
                    name = f"{row['configuration']}, within {limit} registers"
                    yield Rival(name, module.get_function(entry), threads, items, shared_bytes)
