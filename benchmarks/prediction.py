#!/usr/bin/env python3
"""Predicts, and does not measure, the speed of 3D Euler at order 2 on many GPUs.

The defaults are the inputs that docs/performance.md lists. Give those of your own machine.
"""

import argparse
import math
from dataclasses import dataclass, fields

PATCH = 16
# Of the two stages: their shares of a step's time, and the bytes that they send for a face's cell.
STAGES = [(1 / 3, 80), (2 / 3, 40)]
GPU_COUNTS = [8, 64, 512, 4096]


@dataclass
class Machine:
    # Measured on one H100.
    uniform_updates_per_second: float = 8.3e9
    adaptive_updates_per_second: float = 5.2e9
    pinned_bytes_per_second: float = 41e9
    fixed_seconds_per_step: float = 0.2e-3
    adaptive_bytes_per_step: float = 20e6
    adaptive_patches: float = 870
    # Assumed: a port of 200 Gbit/s for each GPU.
    network_bytes_per_second: float = 25e9
    latency_seconds: float = 5e-6

    def message_seconds(self, size: float, staged: bool) -> float:
        copies = 2 * size / self.pinned_bytes_per_second if staged else 0
        return 6 * self.latency_seconds + size / self.network_bytes_per_second + copies

    def overhead_seconds(self, gpus: int) -> float:
        return self.fixed_seconds_per_step + 2 * math.log2(gpus) * self.latency_seconds

    def uniform_efficiency(self, gpus: int, edge: float, staged: bool) -> float:
        """With a cube of that many cells on each GPU, and neighbours on all its sides."""
        compute = edge**3 / self.uniform_updates_per_second
        enclave = max(1 - 2 * PATCH / edge, 0) ** 3
        exposed = sum(
            max(self.message_seconds(6 * edge**2 * size, staged) - enclave * share * compute, 0)
            for share, size in STAGES
        )
        return compute / (compute + exposed + self.overhead_seconds(gpus))

    def adaptive_efficiency(self, gpus: int, patches: int, staged: bool) -> float:
        """Nothing counts as hidden. The measured rank had neighbours on half of its sides."""
        compute = patches * PATCH**3 / self.adaptive_updates_per_second
        size = 2 * self.adaptive_bytes_per_step * math.pow(patches / self.adaptive_patches, 2 / 3)
        return compute / (
            compute + self.message_seconds(size, staged) + self.overhead_seconds(gpus)
        )


def rows(machine: Machine, gpus: int, staged: bool) -> dict[str, float]:
    """The cell updates a second of all GPUs together."""
    uniform = gpus * machine.uniform_updates_per_second
    adaptive = gpus * machine.adaptive_updates_per_second
    return {
        "256³ cells a GPU": uniform * machine.uniform_efficiency(gpus, 256, staged),
        "512³ cells a GPU": uniform * machine.uniform_efficiency(gpus, 512, staged),
        "1536³ cells in all": uniform
        * machine.uniform_efficiency(gpus, 1536 / math.cbrt(gpus), staged),
        "adaptive, 40,000 patches a GPU": adaptive
        * machine.adaptive_efficiency(gpus, 40_000, staged),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for field in fields(Machine):
        parser.add_argument("--" + field.name.replace("_", "-"), type=float, default=field.default)
    machine = Machine(**vars(parser.parse_args()))
    print(
        "| Predicted G updates/s, direct (staged) |",
        " | ".join(f"{n:,} GPUs" for n in GPU_COUNTS),
        "|",
    )
    print("| --- " * (1 + len(GPU_COUNTS)) + "|")
    for label in rows(machine, 1, False):
        cells = (
            f"{rounded(rows(machine, n, False)[label])} ({rounded(rows(machine, n, True)[label])})"
            for n in GPU_COUNTS
        )
        print(f"| {label} |", " | ".join(cells), "|")


def rounded(speed: float) -> str:
    """In G, to the two digits that such a model deserves."""
    return f"{float(f'{speed / 1e9:.2g}'):,.0f}"


if __name__ == "__main__":
    main()
