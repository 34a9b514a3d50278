"""Einstein's equations in vacuum, as the first-order CCZ4 system.

It is that of Dumbser, Guercilena, Koeppel, Rezzolla and Zanotti, Phys. Rev. D 97, 084053 (2018).
Unlike there, a frozen shift keeps the terms with its second derivatives, so that it may vary in
space. docs/relativity.md lists the unknowns and parameters.
"""

import functools
from typing import Any, Literal

import sympy
from sympy import Expr, Rational

from hugoniot._geometry import connection, inverse_of
from hugoniot.errors import InputError
from hugoniot.symbolic import Equation, Tensor, delta, gradient, named, tensor, vector
from hugoniot.symbolic._named import Inlined
from hugoniot.symbolic._variables import by_name

__all__ = ["equation", "state"]

THIRD = Rational(1, 3)

ln_alpha, ln_phi, K, Theta, K0 = sympy.symbols("ln_alpha ln_phi K Theta K0", real=True)
beta, b, Gamma_hat = vector("beta"), vector("b"), vector("Gamma_hat")
# The conformal metric, and the conformal trace-free part of the extrinsic curvature.
g, At = tensor("g", 2, symmetric=True), tensor("At", 2, symmetric=True)
# The gradients of ln_alpha, of beta, of half the conformal metric, and of ln_phi.
A, B, D, P = vector("A"), tensor("B", 2), tensor("D", 3, symmetric=True), vector("P")
UNKNOWNS = [ln_alpha, beta, g, ln_phi, At, K, Theta, Gamma_hat, b, A, B, D, P]

kappa_1, kappa_2, kappa_3, c, eta = sympy.symbols("kappa_1 kappa_2 kappa_3 c eta", real=True)
relaxation, mu = sympy.symbols("relaxation mu", nonnegative=True)
e, f = sympy.symbols("e f", positive=True)


def symmetrised(value: Tensor, indices: str) -> Any:
    """In its first two indices, as a second derivative is. The result is named by `indices`."""
    return ((value[indices] + value[indices[1] + indices[0] + indices[2:]]) / 2).over(indices)


class Geometry:
    """What the unknowns say of the slice."""

    def __init__(self) -> None:
        self.alpha = named("alpha", sympy.exp(ln_alpha))
        self.phi2 = named("phi2", sympy.exp(2 * ln_phi))
        self.up, self.det = inverse_of("g", g)
        up = self.up
        self.trace_At = named("trace_At", up["ij"] * At["ij"])
        self.At_mixed = named("At_mixed", up["ik"] * At["kj"])
        self.At_up = named("At_up", self.At_mixed["ik"] * up["kj"], symmetric=True)
        self.At_squared = named("At_squared", self.At_up["ij"] * At["ij"])
        # It vanishes in a solution. Adding it in places makes the system strongly hyperbolic.
        self.d_trace_At = named(
            "d_trace_At", up["nm"] * gradient(At)["knm"] - 2 * self.At_up["nm"] * D["knm"]
        )
        self.dB = named("dB", symmetrised(gradient(B), "ijk"))
        _, self.conformal = connection("Gamma_conformal", up, D)
        self.contracted = named("Gamma_contracted", up["jk"] * self.conformal["ijk"])
        P_up = named("P_up", up["ij"] * P["j"])
        from_phi = delta()["ij"] * P["k"] + delta()["ik"] * P["j"] - P_up["i"] * g["jk"]
        self.christoffel = named("Gamma", self.conformal["ijk"] - from_phi, symmetric=True)
        self.gap = named("Gamma_gap", Gamma_hat - self.contracted)
        self.Z = named("Z", g["ij"] * self.gap["j"] / 2)
        self._find_curvature(P_up)

    def _find_curvature(self, P_up: Tensor) -> None:
        up, Gamma = self.up, self.christoffel
        dD = symmetrised(gradient(D), "ijkl")
        dP = named("dP", symmetrised(gradient(P), "ij"), symmetric=True)
        D_mixed = named("D_mixed", up["jl"] * D["ilk"])
        d_lower = named("d_Gamma_low", dD["iklj"] + dD["ilkj"] - dD["ijkl"], symmetric=True)
        d_conformal = named(
            "d_Gamma_conformal",
            up["jm"] * d_lower["imkl"] - 2 * D_mixed["ijm"] * self.conformal["mkl"],
            symmetric=True,
        )
        d_P_up = named("d_P_up", up["jk"] * dP["ik"] - 2 * D_mixed["ijk"] * P_up["k"])
        d_from_phi = (
            delta()["jk"] * dP["il"] + delta()["jl"] * dP["ik"]
            - d_P_up["ij"] * g["kl"] - 2 * P_up["j"] * D["ikl"]
        )  # fmt: skip
        dGamma = (d_conformal["ijkl"] - d_from_phi).over("ijkl")
        ricci = (
            dGamma["kkij"] - dGamma["jkik"]
            + Gamma["lij"] * named("Gamma_trace", Gamma["klk"])["l"] - Gamma["lik"] * Gamma["klj"]
        ).over("ij")  # fmt: skip
        self.ricci = named("R", symmetrised(ricci, "ij"), symmetric=True)

        D_up = named("D_up", D_mixed["ijl"] * up["lk"], symmetric=True)
        d_contracted = up["kl"] * d_conformal["ijkl"] - 2 * D_up["ikl"] * self.conformal["jkl"]
        d_gap = named("d_Gamma_gap", gradient(Gamma_hat)["ij"] - d_contracted)
        self.nabla_Z = named(
            "nabla_Z",
            D["ijl"] * self.gap["l"] + g["jl"] * d_gap["il"] / 2 - Gamma["lij"] * self.Z["l"],
        )
        hessian = A["i"] * A["j"] - Gamma["kij"] * A["k"] + symmetrised(gradient(A), "ij")["ij"]
        self.nabla_nabla_alpha = named("nabla_nabla_alpha", self.alpha * hessian, symmetric=True)

    def trace(self, name: str, lower: Tensor) -> Expr:
        """By the physical metric."""
        return named(name, self.phi2 * (self.up["ij"] * lower["ij"]))

    def constraints(self) -> dict[str, Any]:
        hamiltonian = self.trace("R", self.ricci) + 2 * THIRD * K**2 - self.At_squared
        divergence = self.up["jk"] * (
            gradient(At)["kij"]
            - self.conformal["lki"] * At["lj"] - self.conformal["lkj"] * At["il"]
        )  # fmt: skip
        momentum = divergence - 3 * self.At_mixed["ji"] * P["j"] - 2 * THIRD * gradient(K)["i"]
        return {"hamiltonian": hamiltonian, "momentum": momentum}


def stretched(value: Tensor) -> Any:
    """What the shift's gradient adds to the rate of a conformal tensor with the indices i, j."""
    return value["ki"] * B["jk"] + value["kj"] * B["ik"] - 2 * THIRD * value["ij"] * B["kk"]


def curvature_rates(on: Geometry) -> dict[Any, Any]:
    """Like all rates here, they lack the advection along the shift."""
    alpha = on.alpha
    ricci_z = named("R_Z", on.ricci["ij"] + on.nabla_Z["ij"] + on.nabla_Z["ji"], symmetric=True)
    drive = named("drive", alpha * ricci_z - on.nabla_nabla_alpha, symmetric=True)
    drive_trace = on.trace("drive", drive)
    expansion = alpha * (K - 2 * c * Theta)
    return {
        At: on.phi2 * drive["ij"] - THIRD * drive_trace * g["ij"] + stretched(At)
        + expansion * At["ij"] - 2 * alpha * (At["il"] * on.At_mixed["lj"])
        - relaxation * on.trace_At * g["ij"],
        K: drive_trace + expansion * K - 3 * alpha * kappa_1 * (1 + kappa_2) * Theta,
        Theta: alpha * (
            e**2 / 2 * (on.trace("R_Z", ricci_z) + 2 * THIRD * K**2 - on.At_squared)
            - c * Theta * K - on.phi2 / 2 * (on.gap["i"] * A["i"]) - kappa_1 * (2 + kappa_2) * Theta
        ),
    }  # fmt: skip


def connection_rate(on: Geometry, moves: int) -> Any:
    Z_up, second = on.gap / 2, on.dB
    lowered = named(
        "Gamma_hat_drive",
        gradient(Theta)["k"] - 2 * THIRD * gradient(K)["k"] + moves * on.d_trace_At["k"]
        - Theta * A["k"] - 2 * THIRD * K * on.Z["k"] - kappa_1 * on.Z["k"],
    )  # fmt: skip
    by_lapse = (
        on.up["ik"] * lowered["k"] + on.conformal["ijk"] * on.At_up["jk"]
        - on.At_up["ij"] * (3 * P["j"] + A["j"])
    )  # fmt: skip
    carried = named("Gamma_carried", on.contracted + 2 * kappa_3 * Z_up)
    by_shift = on.up["kl"] * second["kli"] + THIRD * on.up["ik"] * second["kll"]
    rate = (
        2 * on.alpha * by_lapse
        + by_shift
        + 2 * THIRD * carried["i"] * B["kk"]
        - carried["k"] * B["ki"]
    )
    return named("Gamma_hat_rate", rate)


def metric_rates(on: Geometry, moves: int) -> dict[Any, Any]:
    alpha, second = on.alpha, on.dB
    trace_free = named("At_trace_free", At - THIRD * on.trace_At * g, symmetric=True)
    d_divergence = named("d_div_beta", second["kmm"])
    by_shift = (g["mi"] * second["kjm"] + g["mj"] * second["kim"]) / 2
    by_shift -= THIRD * g["ij"] * d_divergence["k"]
    d_trace_free = gradient(At)["kij"] - THIRD * g["ij"] * on.d_trace_At["k"]
    return {
        g: 2 * beta["k"] * D["kij"] + stretched(g) - 2 * alpha * trace_free["ij"]
        - relaxation * (on.det - 1) * g["ij"],
        ln_phi: beta["k"] * P["k"] + THIRD * (alpha * K - B["kk"]),
        D["kij"]: by_shift - alpha * (d_trace_free + A["k"] * trace_free["ij"])
        + B["kl"] * D["lij"] + B["jl"] * D["kli"] + B["il"] * D["klj"]
        - 2 * THIRD * B["ll"] * D["kij"],
        P: THIRD * alpha * (gradient(K)["k"] + A["k"] * K + moves * on.d_trace_At["k"])
        - THIRD * d_divergence["k"] + B["kl"] * P["l"],
    }  # fmt: skip


def lapse_rates(on: Geometry, harmonic: bool, moves: int) -> dict[Any, Any]:
    """With Bona and Masso's function g: 1 for harmonic slicing, and 2 / alpha for 1+log."""
    alpha_g = on.alpha if harmonic else 2
    excess = K - K0 - 2 * c * Theta
    return {
        ln_alpha: beta["k"] * A["k"] - alpha_g * excess,
        A: B["kl"] * A["l"] - alpha_g * (gradient(excess)["k"] + moves * on.d_trace_At["k"])
        - (on.alpha * excess if harmonic else 0) * A["k"],
    }  # fmt: skip


def shift_rates(on: Geometry, of_connection: Tensor) -> dict[Any, Any]:
    """The Gamma driver."""
    dP, dD = gradient(P), gradient(D)
    # These vanish in a solution too.
    curls = dP["kj"] - dP["jk"] - on.phi2 * (on.up["nl"] * (dD["kljn"] - dD["lkjn"]))
    return {
        beta: beta["k"] * B["ki"] + f * b["i"],
        b: of_connection - eta * b,
        B["ki"]: f * gradient(b)["ki"] + B["kl"] * B["li"]
        + on.alpha**2 * mu * on.phi2 * (on.up["ij"] * named("curls", curls)["jk"]),
    }  # fmt: skip


def speeds(on: Geometry, harmonic: bool, moves: int) -> list[Expr]:
    """Light, the constraints' waves, and those of the lapse and of the shift."""
    light = on.alpha**2 * on.phi2
    squares = [light * sympy.Max(1, e**2)]
    if not harmonic:
        squares.append(2 * on.alpha * on.phi2)
    if moves:
        squares += [4 * THIRD * f, mu * light * sympy.Max(1, on.phi2)]
    largest = named("fastest_squared", sympy.Max(*squares, evaluate=False))
    return [abs(beta[k]) + sympy.sqrt(largest * on.up[k, k]) for k in range(3)]


def damping_rate(on: Geometry, moves: int) -> Any:
    """The fastest decay among Theta, Z, b, and the determinant and the trace that relax."""
    of_constraints = on.alpha * abs(kappa_1) * sympy.Max(1, abs(2 + kappa_2))
    return sympy.Max(of_constraints, moves * abs(eta), 3 * relaxation)


@functools.cache
def equation(
    dim: int = 3,
    *,
    slicing: Literal["harmonic", "1+log"] = "harmonic",
    shift: Literal["frozen", "gamma_driver"] = "frozen",
) -> Equation:
    """With 58 unknowns and the field K0. Nothing varies along the axes beyond `dim`."""
    if slicing not in ("harmonic", "1+log") or shift not in ("frozen", "gamma_driver"):
        raise InputError(
            'slicing is "harmonic" or "1+log", and shift is "frozen" or "gamma_driver"'
        )
    on, harmonic, moves = Geometry(), slicing == "harmonic", int(shift == "gamma_driver")
    of_connection = connection_rate(on, moves)
    rates = {Gamma_hat: of_connection} | curvature_rates(on) | metric_rates(on, moves)
    rates |= lapse_rates(on, harmonic, moves) | (shift_rates(on, of_connection) if moves else {})
    # The others are advected through their gradients, which are unknowns.
    advected = [At, K, Theta, Gamma_hat, A, D, P, *([b, B] if moves else [])]
    near_flat = dict.fromkeys(UNKNOWNS, (-0.1, 0.1))
    return Equation(
        dim=dim,
        unknowns=UNKNOWNS,
        fields=[K0],
        parameters={kappa_1: 0, kappa_2: 0, kappa_3: 0, c: 0, e: 1.5, relaxation: 0}
        | ({f: 0.75, eta: 0, mu: 0.2} if moves else {}),
        product={each: -along_shift(each) for each in advected},
        source=rates,
        speed=speeds(on, harmonic, moves),
        states=near_flat
        | {g: (delta() - Tensor([[0.1] * 3] * 3), delta() + Tensor([[0.1] * 3] * 3))},
        diagnostics=on.constraints(),
        source_rate=damping_rate(on, moves),
    )


def along_shift(value: Any) -> Any:
    indices = "lmn"[: value.components.ndim] if isinstance(value, Tensor) else ""
    return beta["k"] * gradient(value)["k" + indices]


def state(
    lapse: object = 1, shift: object = (0, 0, 0), metric: object = None, curvature: object = None
) -> dict[str, Any]:
    """The unknowns of a spacetime, for a case's `initial`, `exact` or `boundary`.

    The arguments are SymPy expressions of x, y, z and t, and by default those of flat space: the
    lapse, the shift's upper components, and the spatial metric. Without an extrinsic `curvature`,
    that follows from how the metric changes with t.
    """
    given = Tensor(delta() if metric is None else metric)
    if Tensor(shift).components.shape != (3,):
        raise InputError("the shift has 3 components")
    for each in [given] if curvature is None else [given, Tensor(curvature)]:
        if each.components.shape != (3, 3) or (each.components != each.components.T).any():
            raise InputError("the metric and the curvature are symmetric matrices of 3 by 3")
    alpha, shift_up = named("alpha", lapse), named("beta", shift)
    gamma = named("gamma", given, symmetric=True)
    up, determinant = inverse_of("gamma", gamma)
    if curvature is None:
        curvature = curvature_from_change(alpha, shift_up, given, gamma)
    extrinsic = named("K", curvature, symmetric=True)
    trace = named("K", up["ij"] * extrinsic["ij"])
    phi2 = named("phi2", determinant**-THIRD)
    conformal = named("g", phi2 * gamma, symmetric=True)
    half_slopes = named("D", gradient(conformal) / 2, symmetric=True)
    contracted = up["jk"] * connection("Gamma", up / phi2, half_slopes)[1]["ijk"] / phi2
    return by_name({
        ln_alpha: sympy.log(alpha), beta: shift_up, g: conformal, ln_phi: sympy.log(phi2) / 2,
        At: phi2 * (extrinsic - THIRD * trace * gamma), K: trace, Theta: 0, Gamma_hat: contracted,
        b: 0, A: gradient(sympy.log(alpha)), B: gradient(shift_up), D: half_slopes,
        P: gradient(sympy.log(phi2)) / 2,
    })  # fmt: skip


def curvature_from_change(alpha: Expr, shift: Tensor, given: Tensor, gamma: Tensor) -> Any:
    def rate(value: Expr) -> Expr:
        whole = Inlined()(value)
        return sum(whole.diff(each) for each in whole.free_symbols if each.name == "t")

    change = Tensor([[rate(each) for each in row] for row in given])
    slopes = gradient(shift)
    lie = (
        shift["k"] * gradient(gamma)["kij"]
        + gamma["kj"] * slopes["ik"]
        + gamma["ik"] * slopes["jk"]
    )
    return (lie - change["ij"]) / (2 * alpha)
