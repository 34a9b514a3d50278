"""Checks, in random states, that a system is hyperbolic and that its speeds bound its waves."""

import warnings

import numpy as np
import sympy
from sympy import Expr

from hugoniot.errors import InputError
from hugoniot.symbolic._named import AXES, needed_by
from hugoniot.symbolic._primitives import Primitives
from hugoniot.symbolic._samples import Numbers, Ranges, Samples
from hugoniot.symbolic._speeds import Waves
from hugoniot.symbolic._system import System

KEPT = 40
# Of the matrix's size. Rounding moves a fourfold eigenvalue with one eigenvector this far.
BLUR = 3e-4
ADVICE = "If no such state occurs, make its symbols positive, or give their ranges in states="


def draw_states(
    system: System, primitives: Primitives | None, waves: list[Waves], ranges: Ranges
) -> Samples:
    """A few admissible ones. The check between states is cheap, and so takes all."""
    samples = Samples(system, primitives, ranges)
    terms = [term for axis in system.flux + system.product for term in axis]
    keep_admissible(samples, system, [*terms, *(primitives.values if primitives else [])])
    # Where a speed is no number, a run takes the state for inadmissible.
    has_speed = np.isfinite(bounds_in(samples, waves)).all(axis=0)
    samples.keep(np.flatnonzero(has_speed if has_speed.any() else ~has_speed))
    return samples.changed(lambda _, values: values[:KEPT])


def bounds_in(samples: Samples, waves: list[Waves]) -> Numbers:
    return np.abs(samples.of([each.bound for each in waves])[..., 0])


def check_waves(system: System, waves: list[Waves], samples: Samples, matrices: Numbers) -> None:
    bounds = bounds_in(samples, waves)
    if not (is_finite := np.isfinite(matrices).all(axis=(0, 2, 3))).all():
        where = samples.in_words(is_finite.argmin())
        raise InputError(f"the Jacobian is not finite at {where}. {ADVICE}")
    for axis in range(system.dim):
        fastest = check_hyperbolic(matrices[axis], samples, f"along {AXES[axis]}")
        check_bound(bounds[axis], fastest, matrices[axis], samples, AXES[axis])
    normals = samples.random.normal(size=(system.dim, samples.count, 1, 1))
    oblique = (normals / np.linalg.norm(normals, axis=0) * matrices).sum(axis=0)
    check_hyperbolic(oblique, samples, "in an oblique direction")
    if np.mean([lacks_eigenvectors(balanced(each)) for each in oblique]) > 0.5:
        warnings.warn(
            "the system is only weakly hyperbolic: its Jacobian lacks eigenvectors, so solutions "
            "may grow with the resolution",
            stacklevel=3,
        )


def keep_admissible(samples: Samples, system: System, terms: list[Expr]) -> None:
    slopes = {each: np.ones(1) for each in system.all_slopes}
    signed = [each for each in (*needed_by(terms), *system.state) if each.is_nonnegative]
    is_finite = np.isfinite(samples.of(terms, slopes)).all(axis=0)
    admissible = is_finite & (samples.of([sympy.S.One, *signed], slopes) >= 0).all(axis=0)
    if not admissible.any():
        raise InputError(
            "states: the terms are not finite, or a positive value is not, in every state that "
            f"was tried, such as {samples.in_words(0)}; give ranges in which they are"
        )
    samples.keep(np.flatnonzero(admissible))


def jacobians(samples: Samples, system: System) -> Numbers:
    """Indexed by axis, state, row and column."""
    units = np.eye(len(system.state), len(system.unknowns))
    found = [
        samples.of(system.principal_part(axis), dict(zip(slopes.values(), units, strict=True)))
        for axis, slopes in enumerate(system.slopes)
    ]
    shape = (len(system.unknowns), samples.count, len(system.unknowns))
    return np.array([np.broadcast_to(each, shape) for each in found]).transpose(0, 2, 1, 3)


def has_mirror_symmetry(system: System, samples: Samples, matrices: Numbers) -> bool:
    """Without it, the mirror image of a state is no wall, and may let waves pass."""
    for axis in range(system.dim):
        signs = [-1 if each.is_reversed(axis) else 1 for each in system.unknowns + system.fields]
        of_symbol = dict(zip(system.state, signs, strict=True))
        images = samples.changed(lambda symbol, values, of=of_symbol: of.get(symbol, 1) * values)  # type: ignore[misc]
        own = signs[: len(system.unknowns)]
        mirrored = -np.outer(own, own) * jacobians(images, system)[axis]
        if not np.allclose(
            mirrored, matrices[axis], rtol=1e-9, atol=1e-12 * np.abs(matrices).max()
        ):
            return False
    return True


def balanced(matrix: Numbers) -> Numbers:
    """With the same eigenvalues, whatever the units of the unknowns."""
    matrix = matrix.copy()
    for _ in range(3):
        for k in range(len(matrix)):
            row, column = (np.abs(np.delete(each, k)).sum() for each in (matrix[k], matrix[:, k]))
            if row > 0 and column > 0:
                matrix[k] /= np.sqrt(row / column)
                matrix[:, k] *= np.sqrt(row / column)
    return matrix


def check_hyperbolic(matrices: Numbers, samples: Samples, direction: str) -> Numbers:
    """Returns the size of each state's fastest wave."""
    speeds = np.linalg.eigvals(matrices)
    for row, own in enumerate(speeds):
        worst = own[np.abs(own.imag).argmax()]
        is_complex = abs(worst.imag) > BLUR * np.abs(own).max()
        if is_complex and abs(worst.imag) > BLUR * np.abs(balanced(matrices[row])).max():
            raise InputError(
                f"the system is not hyperbolic: {direction} it has the complex wave speed "
                f"{worst:.3g} at {samples.in_words(row)}. {ADVICE}"
            )
    return np.asarray(np.abs(speeds).max(axis=1))


def check_bound(
    bounds: Numbers, fastest: Numbers, matrices: Numbers, samples: Samples, axis: str
) -> None:
    for row in np.flatnonzero(~(bounds >= fastest * (1 - BLUR))):
        if not bounds[row] >= fastest[row] - BLUR * np.abs(balanced(matrices[row])).max():
            raise InputError(
                f"speed: along {axis} it is {bounds[row]:.4g}, but a wave has {fastest[row]:.4g}, "
                f"at {samples.in_words(row)}. {ADVICE}"
            )
    if (fastest > 0).all() and (excess := (bounds / fastest).min()) > 2:
        warnings.warn(
            f"the speed along {axis} is {excess:.3g} times that of the fastest wave or more, which "
            "costs steps and sharpness",
            stacklevel=4,
        )


def lacks_eigenvectors(matrix: Numbers) -> bool:
    speeds, size = np.sort(np.linalg.eigvals(matrix).real), np.abs(matrix).max()
    for equal in np.split(speeds, np.flatnonzero(np.diff(speeds) > BLUR * size) + 1):
        if len(equal) > 1:
            singular = np.linalg.svd(matrix - equal.mean() * np.eye(len(matrix)), compute_uv=False)
            if singular[-len(equal)] > 30 * BLUR * size:
                return True
    return False
