"""The exact solution of the Riemann problem for an ideal gas with gamma = 1.4."""

import numpy as np

GAMMA = 1.4


def sound_speed(state):
    return np.sqrt(GAMMA * state[2] / state[0])


def velocity_change(state, pressure):
    """Across the shock or rarefaction that takes the state to this pressure."""
    density, _, start = state
    if pressure > start:
        mass_flux = np.sqrt(density * ((GAMMA + 1) * pressure + (GAMMA - 1) * start) / 2)
        return (pressure - start) / mass_flux
    ratio = (pressure / start) ** ((GAMMA - 1) / (2 * GAMMA))
    return 2 * sound_speed(state) / (GAMMA - 1) * (ratio - 1)


def star_state(left, right):
    """The pressure and velocity between the outer waves, by bisection."""
    low, high = 1e-12, 1e6
    for _ in range(200):
        pressure = (low + high) / 2
        gap = velocity_change(left, pressure) + velocity_change(right, pressure)
        low, high = (low, pressure) if gap + right[1] - left[1] > 0 else (pressure, high)
    return pressure, left[1] - velocity_change(left, pressure)


def left_density(state, pressure, speeds):
    """Left of the contact, as a function of x / t."""
    density, velocity, start = state
    sound = sound_speed(state)
    if pressure > start:
        mass_flux = (pressure - start) / velocity_change(state, pressure)
        behind = 1 / (1 / density - (pressure - start) / mass_flux**2)
        return np.where(speeds < velocity - mass_flux / density, density, behind)
    in_fan = (2 * sound + (GAMMA - 1) * (velocity - speeds)) / (GAMMA + 1)
    star_sound = sound * (pressure / start) ** ((GAMMA - 1) / (2 * GAMMA))
    return density * (np.clip(in_fan, star_sound, sound) / sound) ** (2 / (GAMMA - 1))


def density_averages(left, right, time, cells):
    """Over equal cells of [0, 1], for a jump at 0.5."""
    points = 500
    speeds = ((np.arange(cells * points) + 0.5) / (cells * points) - 0.5) / time
    pressure, contact = star_state(left, right)
    mirrored = (right[0], -right[1], right[2])
    density = np.where(
        speeds < contact,
        left_density(left, pressure, speeds),
        left_density(mirrored, pressure, -speeds),
    )
    return density.reshape(cells, points).mean(axis=1)
