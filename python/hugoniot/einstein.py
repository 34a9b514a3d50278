"""Einstein's equations in vacuum, as the Z4c system in the moving-puncture gauge.

The system is that of Hilditch, Bernuzzi, Thierfelder, Cao, Tichy and Bruegmann, Phys. Rev. D 88,
084057 (2013), with the conformal factor W = sqrt(chi). `python -m hugoniot.einstein` prints the
header that is built in as `equations/einstein.hpp`. docs/black_holes.md is the guide.
"""

import functools
import sys
from typing import Any

import sympy
from sympy import Expr, Max, Rational, sqrt

from hugoniot._geometry import connection, inverse_of
from hugoniot.symbolic import SecondOrderEquation, Tensor, delta, gradient, named, tensor, vector

__all__ = ["equation"]

THIRD = Rational(1, 3)
# The least W. It goes to 0 at a puncture, where the connection divides by it.
FLOOR = 1e-4

# The spatial metric is g / W^2, and the extrinsic curvature (At + g K / 3) / W^2.
lapse, W, K_hat, Theta = sympy.symbols("lapse W K_hat Theta", real=True)
shift, Gamma = vector("shift"), vector("Gamma")
g, At = tensor("g", 2, symmetric=True), tensor("At", 2, symmetric=True)
UNKNOWNS = [lapse, shift, W, g, K_hat, At, Theta, Gamma]

kappa_1, eta = sympy.symbols("kappa_1 eta", nonnegative=True)
kappa_2 = sympy.Symbol("kappa_2", real=True)
mu = sympy.Symbol("mu", positive=True)


class Slice:
    """What the unknowns say of the slice. Indices are raised with the conformal metric."""

    def __init__(self) -> None:
        self.up, self.det = inverse_of("g", g)
        up = self.up
        self.K = named("K", K_hat + 2 * Theta)
        self.At_mixed = named("At_mixed", up["ik"] * At["kj"])
        self.At_up = named("At_up", self.At_mixed["ik"] * up["kj"], symmetric=True)
        self.At_squared = named("At_squared", self.At_up["ij"] * At["ij"])
        self.lowered, self.christoffel = connection("C", up, gradient(g) / 2)
        self.contracted = named("C_contracted", up["jk"] * self.christoffel["ijk"])
        self.dW = gradient(W)
        self.dW_up = named("dW_up", up["ij"] * self.dW["j"])
        self.dW_over_W = named("dW_over_W", self.dW / Max(W, FLOOR))
        self.ricci = self._ricci()
        self.hamiltonian = named(
            "hamiltonian", self.trace("R", self.ricci) + 2 * THIRD * self.K**2 - self.At_squared
        )

    def trace(self, name: str, lower: Tensor) -> Expr:
        return named(name, self.up["ij"] * lower["ij"])

    def hessian(self, name: str, scalar: Expr) -> Any:
        """By the conformal metric's connection."""
        first = gradient(scalar)
        second = gradient(first)["ij"] - self.christoffel["kij"] * first["k"]
        return named(name, second, symmetric=True)

    def _ricci(self) -> Any:
        """W^2 times the Ricci tensor. The unknown Gamma makes its principal part a Laplacian."""
        up, low, high = self.up, self.lowered, self.christoffel
        laplacian = named("laplace_g", up["lm"] * gradient(gradient(g))["lmij"], symmetric=True)
        mixed = named("C_mixed", low["ikl"] * up["lm"])
        half = (
            g["ki"] * gradient(Gamma)["jk"] + self.contracted["k"] * low["ijk"]
        ) / 2 + high["kli"] * mixed["jkl"]  # fmt: skip
        half = named("R_half", half)
        conformal = half["ij"] + half["ji"] + high["kli"] * mixed["kjl"] - laplacian["ij"] / 2
        DDW = self.hessian("DDW", W)
        isotropic = named("R_W", W * self.trace("DDW", DDW) - 2 * (self.dW_up["k"] * self.dW["k"]))
        ricci = named("W2", W**2) * conformal + W * DDW["ij"] + isotropic * g["ij"]
        return named("R", ricci, symmetric=True)


def stretched(value: Tensor, d_shift: Tensor, divergence: Expr) -> Any:
    """What the shift's gradient adds to the rate of a conformal tensor with the indices i, j."""
    along = value["ki"] * d_shift["jk"] + value["kj"] * d_shift["ik"]
    return along - 2 * THIRD * divergence * value["ij"]


def rates(on: Slice) -> dict[Any, Any]:
    """The time derivatives, without the advection along the shift."""
    d_lapse, d_shift, dd_shift = gradient(lapse), gradient(shift), gradient(gradient(shift))
    divergence = named("div_shift", d_shift["kk"])
    # This is W^2 times the lapse's second covariant derivative.
    DD_lapse = named(
        "DD_lapse",
        W * (W * on.hessian("DD_lapse_conformal", lapse)["ij"]
             + on.dW["i"] * d_lapse["j"] + on.dW["j"] * d_lapse["i"]
             - named("dW_d_lapse", on.dW_up["k"] * d_lapse["k"]) * g["ij"]),
        symmetric=True,
    )  # fmt: skip
    drive = named("drive", lapse * on.ricci - DD_lapse, symmetric=True)
    damping = named("damping", lapse * kappa_1)
    by_gradients = named(
        "Gamma_drive",
        THIRD * (dd_shift["jkk"] - 2 * lapse * gradient(2 * K_hat + Theta)["j"]),
    )
    return {
        lapse: -2 * lapse * K_hat,
        shift: mu * Gamma - eta * shift,
        W: THIRD * W * (lapse * on.K - divergence),
        g: stretched(g, d_shift, divergence) - 2 * lapse * At["ij"],
        K_hat: lapse * (on.At_squared + THIRD * on.K**2) - on.trace("laplace_lapse", DD_lapse)
        + damping * (1 - kappa_2) * Theta,
        At: drive["ij"] - THIRD * on.trace("drive", drive) * g["ij"]
        + lapse * (on.K * At["ij"] - 2 * (At["ik"] * on.At_mixed["kj"]))
        + stretched(At, d_shift, divergence),
        Theta: lapse * on.hamiltonian / 2 - damping * (2 + kappa_2) * Theta,
        Gamma: on.up["jk"] * dd_shift["jki"] + on.up["ij"] * by_gradients["j"]
        + 2 * lapse * (on.christoffel["ijk"] * on.At_up["jk"])
        - 2 * (on.At_up["ij"] * named("pull", d_lapse + 3 * lapse * on.dW_over_W)["j"])
        - on.contracted["j"] * d_shift["ji"] + 2 * THIRD * divergence * on.contracted["i"]
        - 2 * damping * (Gamma - on.contracted)["i"],
    }  # fmt: skip


def projection(on: Slice) -> dict[Any, Any]:
    """Restores det g = 1 and tr At = 0. A stage changes them so little that a series serves."""
    excess = named("excess", on.det - 1)
    scale = named("scale", 1 - excess * (THIRD - 2 * THIRD**2 * excess))
    trace_free = At - named("mean_At", THIRD * on.trace("trace_At", At)) * g
    return {lapse: Max(lapse, 0), W: Max(W, FLOOR), g: scale * g, At: trace_free}


def speeds(on: Slice) -> list[Expr]:
    """Those of light, of the lapse and of the shift."""
    squares = Max(lapse * W**2 * Max(lapse, 2), 4 * THIRD * mu, evaluate=False)
    return [abs(shift[k]) + sqrt(named("fastest_squared", squares) * on.up[k, k]) for k in range(3)]


def momentum_constraint(on: Slice) -> Any:
    divergence = (
        on.up["jk"] * gradient(At)["kij"]
        - on.lowered["jki"] * on.At_up["jk"] - on.contracted["j"] * At["ij"]
    )  # fmt: skip
    return divergence - 3 * on.At_mixed["ji"] * on.dW_over_W["j"] - 2 * THIRD * gradient(on.K)["i"]


def triad() -> list[Tensor]:
    """Orthonormal vectors along phi, r and theta, by Gram and Schmidt. On the axis they are 0."""
    x, y, z = sympy.symbols("x y z")
    found: list[Tensor] = []
    for name, start in (
        ("phi", [-y, x, 0]),
        ("r", [x, y, z]),
        ("theta", [x * z, y * z, -x * x - y * y]),
    ):
        v = named(f"along_{name}", start)
        lowered = named(f"lowered_{name}", g["ij"] * v["j"])
        v = named(
            f"across_{name}", v - sum(named("share", e["i"] * lowered["i"]) * e for e in found)
        )
        square = named(f"square_{name}", g["ij"] * v["i"] * v["j"])
        found.append(named(f"e_{name}", v / sqrt(square + 1e-30)))
    return found


def psi4(on: Slice) -> dict[str, Expr]:
    """From the equations of Gauss and Codazzi. Far away, it is d^2/dt^2 (h_plus - i h_cross)."""
    phi, r, theta = triad()
    k = named("k", At + THIRD * on.K * g, symmetric=True)
    electric = (
        on.ricci["ij"] + on.K * k["ij"] - k["ik"] * named("k_mixed", on.up["kl"] * k["lj"])["kj"]
    )
    # These are W times the physical connection, and W^3 times the curvature's partial derivatives.
    from_W = delta()["li"] * on.dW["j"] + delta()["lj"] * on.dW["i"] - on.dW_up["l"] * g["ij"]
    physical = named("C_physical", (W * on.christoffel["lij"] - from_W).over("lij"), symmetric=True)
    dk = named("dk", W * gradient(k)["ijk"] - 2 * on.dW["i"] * k["jk"], symmetric=True)
    curl = (
        r["k"] * (dk["kij"] - dk["ikj"])
        - named("C_radial", physical["ikj"] * r["k"])["lj"] * k["il"]
        + physical["lij"] * named("k_radial", r["k"] * k["kl"])["l"]
    )
    outgoing = named("outgoing", curl - electric)

    def between(first: Tensor, second: Tensor) -> Any:
        return first["i"] * (outgoing["ij"] * second["j"])

    return {
        "psi4_re": (between(theta, theta) - between(phi, phi)) / 2,
        "psi4_im": -(between(theta, phi) + between(phi, theta)) / 2,
    }


@functools.cache
def equation() -> SecondOrderEquation:
    """With 22 unknowns and the field eta, which damps the shift."""
    on = Slice()
    return SecondOrderEquation(
        dim=3,
        unknowns=UNKNOWNS,
        fields=[eta],
        parameters={kappa_1: 0.02, kappa_2: 0, mu: 0.75},
        time_derivative=rates(on),
        advection=-shift,
        projection=projection(on),
        speed=speeds(on),
        outgoing_speeds=dict.fromkeys([lapse, K_hat], sqrt(2))
        | dict.fromkeys([W, g, At, Theta], 1)
        | dict.fromkeys([shift, Gamma], sqrt(4 * THIRD * mu)),
        source_rate=Max(eta, kappa_1 * (2 + abs(kappa_2))),
        diagnostics={"hamiltonian": on.hamiltonian, "momentum": momentum_constraint(on)} | psi4(on),
    )


if __name__ == "__main__":
    sys.stdout.write(equation().header)
