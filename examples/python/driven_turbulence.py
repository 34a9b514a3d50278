# Turbulence in an isothermal gas, which Python stirs at the largest scales before every step.
# The force is a solenoidal Ornstein-Uhlenbeck process, scaled to put in a constant power.
import itertools
import sys

import numpy as np

import hugoniot

N = int(sys.argv[1]) if len(sys.argv) > 1 else 64
POWER = 0.5
CORRELATION_TIME = 0.5

case = hugoniot.Case(
    equation={"name": "isothermal"},
    fields={"sound_speed": 1},
    domain={"lower": [0, 0, 0], "upper": [1, 1, 1], "cells": [N, N, N]},
    initial={"density": 1},
    boundary={"all": "periodic"},
    time={"end": 3},
    output={
        "every": 0.1,
        "history": {"kinetic": "density * (velocity_x^2 + velocity_y^2 + velocity_z^2) / 2"},
    },
)

random = np.random.default_rng(1)
modes = np.array([k for k in itertools.product(range(-2, 3), repeat=3) if 0 < np.dot(k, k) < 6])
waves = np.exp(2j * np.pi * np.outer(np.arange(-2, 3), (np.arange(N) + 0.5) / N))


def solenoidal_noise() -> np.ndarray:
    noise = random.normal(size=modes.shape) + 1j * random.normal(size=modes.shape)
    return np.asarray(np.cross(modes, noise) / np.linalg.norm(modes, axis=1, keepdims=True))


def force_on_grid(amplitudes: np.ndarray) -> np.ndarray:
    """The sum of the modes, indexed [component, x, y, z]."""
    spectrum = np.zeros((5, 5, 5, 3), complex)
    spectrum[tuple(modes.T + 2)] = amplitudes
    total = np.einsum("abcd,ax,by,cz->dxyz", spectrum, waves, waves, waves, optimize=True)
    return np.asarray(total.real)


def stir(state: hugoniot.LiveState, amplitudes: np.ndarray, energy: float) -> None:
    """Adds that much kinetic energy to the unit cube, and no momentum."""
    density, momenta = state["density"], [state[f"momentum_{axis}"] for axis in "xyz"]
    force = [each[state.indices] for each in force_on_grid(amplitudes)]
    force = [each - np.average(each, weights=density) for each in force]
    # The kinetic energy grows by linear * kick + quadratic * kick^2.
    linear = sum(np.mean(momentum * each) for momentum, each in zip(momenta, force, strict=True))
    quadratic = sum(np.mean(density * each**2) for each in force) / 2
    root = np.copysign(np.sqrt(linear**2 + 4 * quadratic * energy), linear)
    kick = 2 * energy / (linear + root)
    for momentum, each in zip(momenta, force, strict=True):
        momentum += kick * density * each


amplitudes = solenoidal_noise()
with case.start() as run:
    while not run.finished:
        before = run.time
        run.step()
        memory = np.exp(-(run.time - before) / CORRELATION_TIME)
        amplitudes = memory * amplitudes + np.sqrt(1 - memory**2) * solenoidal_noise()
        with run.edit(numpy=True) as state:
            stir(state, amplitudes, POWER * (run.time - before))
    result = run.finish()

print(f"Mach number: {np.sqrt(2 * result.table('history')['kinetic'][-1]):.2f}")
result.animate("density", "turbulence.gif")
