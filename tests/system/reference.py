"""A plain, slow finite-volume solver for Euler on whole arrays, from the textbook formulas.

It shares no code with the engine. Arrays are indexed [unknown, x, y, z].
"""

from dataclasses import dataclass

import numpy as np

GAMMA = 1.4


def to_primitives(q):
    velocity = q[1:-1] / q[0]
    pressure = (GAMMA - 1) * (q[-1] - q[0] * (velocity**2).sum(axis=0) / 2)
    return np.array([q[0], *velocity, pressure])


def to_unknowns(w):
    energy = w[-1] / (GAMMA - 1) + w[0] * (w[1:-1] ** 2).sum(axis=0) / 2
    return np.array([w[0], *(w[0] * w[1:-1]), energy])


def sound_speed(w):
    return np.sqrt(GAMMA * w[-1] / w[0])


class Side:
    """The state on one side of the faces along an axis."""

    def __init__(self, w, axis):
        self.w, self.axis = w, axis
        self.q, self.u, self.c = to_unknowns(w), w[1 + axis], sound_speed(w)
        self.flux = self.u * self.q
        self.flux[1 + axis] += w[-1]
        self.flux[-1] += self.u * w[-1]

    def star_flux(self, outer, contact):
        density, pressure = self.w[0], self.w[-1]
        star = self.q / density
        star[1 + self.axis] = contact
        star[-1] += (contact - self.u) * (contact + pressure / (density * (outer - self.u)))
        return self.flux + outer * (density * (outer - self.u) / (outer - contact) * star - self.q)


def lessened(speed, apart, is_half_step):
    return speed - is_half_step * np.minimum(speed / 2, 50 * abs(apart))


def all_speed_terms(left, right, with_slopes):
    """The shear stress in a shock, and the pressure that a slow flow gives back."""
    jump, mean = right.w - left.w, (left.w + right.w) / 2
    momentum = (left.q + right.q)[1:-1]
    ignored = np.maximum(0, 5e-4 * mean[-1] - 2e-3 * (momentum * mean[1:-1]).sum(axis=0))
    most = np.maximum(0, abs(jump[-1]) - ignored)
    impedance = np.minimum(left.w[0] * left.c, right.w[0] * right.c)
    flux = np.zeros_like(jump)
    flux[1:-1] = -np.clip(impedance / 2 * jump[1:-1], -most, most)
    normal = jump[1 + left.axis]
    excess = (impedance - 1.5 * abs(momentum).sum(axis=0)) * abs(normal) - abs(jump[-1])
    flux[1 + left.axis] = with_slopes * np.sign(normal) * np.maximum(0, excess) / 2
    flux[-1] = (flux * mean)[1:-1].sum(axis=0)
    return flux


def face_flux(solver, left, right, is_half_step):
    if solver == "rusanov":
        a, b = abs(left.u) + left.c, abs(right.u) + right.c
        speed = lessened(np.maximum(a, b), b - a, is_half_step)
        return (left.flux + right.flux - speed * (right.q - left.q)) / 2
    low = np.minimum(left.u - left.c, right.u - right.c)
    high = np.maximum(left.u + left.c, right.u + right.c)
    if solver == "hll":
        apart = sum(abs(right.u - left.u + way * (right.c - left.c)) for way in (-1, 1))
        jump = lessened(1, apart / (high - low), is_half_step) * (right.q - left.q)
        inner = (high * left.flux - low * right.flux + low * high * jump) / (high - low)
    else:
        a, b = left.w[0] * (low - left.u), right.w[0] * (high - right.u)
        contact = (right.w[-1] - left.w[-1] + a * left.u - b * right.u) / (a - b)
        inner = np.where(contact >= 0, left.star_flux(low, contact), right.star_flux(high, contact))
    return np.where(low >= 0, left.flux, np.where(high <= 0, right.flux, inner))


def flattening(below, centre, above, axis):
    """At a shock that moves slower than the gas."""
    high, low = np.maximum(below[-1], above[-1]), np.minimum(below[-1], above[-1])
    u, v = below[1 + axis], above[1 + axis]
    fastest = np.maximum(abs(u), abs(v))
    is_slow = abs(above[0] * v - below[0] * u) < 0.9 * fastest * abs(above[0] - below[0])
    is_steep = 5 * abs(above[0] - below[0]) > centre[0]
    return (is_steep & is_slow & (v < u)) * np.clip((0.7 - low / high) / 0.4, 0, 1)


def slope(limiter, a, b):
    size = {
        "minmod": np.minimum(abs(a), abs(b)),
        "mc": np.minimum(2 * np.minimum(abs(a), abs(b)), abs(a + b) / 2),
        "van_leer": 2 * abs(a * b) / (abs(a + b) + 1e-300),
    }[limiter]
    return np.where(a * b > 0, np.sign(a) * size, 0)


@dataclass
class Reference:
    spacing: list
    boundaries: list
    order: int
    riemann: str
    limiter: str

    def padded(self, w, axis):
        """With two ghost cells at both ends of the axis, which becomes the last."""
        kind = self.boundaries[axis]
        mode = {"periodic": "wrap", "outflow": "edge", "wall": "symmetric"}[kind]
        w = np.pad(np.moveaxis(w, 1 + axis, -1), [(0, 0)] * (w.ndim - 1) + [(2, 2)], mode)
        if kind == "wall":
            w[1 + axis][..., [0, 1, -2, -1]] *= -1
        return w

    def change(self, q, with_slopes, is_half_step=False):
        total = np.zeros_like(q)
        for axis, h in enumerate(self.spacing):
            w = self.padded(to_primitives(q), axis)
            jumps = np.diff(w)
            half = with_slopes * slope(self.limiter, jumps[..., :-1], jumps[..., 1:]) / 2
            if len(self.spacing) > 1 and self.riemann == "hllc":
                half *= 1 - flattening(w[..., :-2], w[..., 1:-1], w[..., 2:], axis)
            left = Side((w[..., 1:-1] + half)[..., :-1], axis)
            right = Side((w[..., 1:-1] - half)[..., 1:], axis)
            flux = face_flux(self.riemann, left, right, is_half_step)
            if len(self.spacing) > 1 and self.riemann == "hllc" and not is_half_step:
                flux += all_speed_terms(left, right, with_slopes)
            total -= np.moveaxis(np.diff(flux), -1, 1 + axis) / h
        return total

    def advance(self, q, steps):
        """Returns the state and the time."""
        time = 0
        for _ in range(steps):
            w = to_primitives(q)
            rates = sum((abs(w[1 + a]) + sound_speed(w)) / h for a, h in enumerate(self.spacing))
            step = 0.9 / rates.max()
            if self.order == 1:
                q = q + step * self.change(q, False)
            else:
                q = q + step * self.change(q + step / 2 * self.change(q, False, True), True)
            time += step
        return q, time
