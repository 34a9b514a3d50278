# Jeans' instability: Python adds the gas's own gravity, which it finds by FFT.
# A wave longer than Jeans' length grows at the rate sqrt(4 pi G rho - c^2 k^2).
import numpy as np

import hugoniot

N = 64
FOUR_PI_G = 200.0
STEP = 0.002
WAVE = 2 * np.pi * np.array([1, 1])
RATE = float(np.sqrt(FOUR_PI_G - WAVE @ WAVE))

velocity = f"-1e-6 * {RATE / (4 * np.pi)} * sin(2 * pi * (x + y))"
case = hugoniot.Case(
    equation={"name": "isothermal"},
    fields={"sound_speed": 1},
    domain={"lower": [0, 0], "upper": [1, 1], "cells": [N, N]},
    initial={
        "density": "1 + 1e-6 * cos(2 * pi * (x + y))",
        "velocity_x": velocity,
        "velocity_y": velocity,
    },
    boundary={"all": "periodic"},
    time={"end": 0.4, "step": STEP},
)

k = np.array(np.meshgrid(*[2 * np.pi * np.fft.fftfreq(N, 1 / N)] * 2, indexing="ij"))
squares = np.where(k.any(axis=0), (k**2).sum(axis=0), np.inf)


def kick(run: hugoniot.Run, duration: float) -> float:
    """Lets gravity act for that long. Returns the size of the density's variation."""
    with run.edit(numpy=True) as state:
        density = np.empty((N, N))
        density[state.indices] = state["density"]
        gravity = np.fft.ifft2(1j * k * FOUR_PI_G * np.fft.fft2(density) / squares).real
        for axis, along in zip("xy", gravity, strict=True):
            state[f"momentum_{axis}"] += duration * state["density"] * along[state.indices]
    return float(density.std())


# Half a kick to either side of a step keeps second order (Strang splitting).
with case.start() as run:
    first = last = kick(run, STEP / 2)
    while not run.finished:
        run.step()
        last = kick(run, STEP / 2 if run.finished else STEP)

print(f"growth rate: {np.log(last / first) / run.time:.4f}, exact: {RATE:.4f}")
