"""What the formulations of Einstein's equations share."""

import sympy
from sympy import Expr

from hugoniot.symbolic import Tensor, named


def inverse_of(name: str, metric: Tensor) -> tuple[Tensor, Expr]:
    """With the determinant."""
    matrix = sympy.Matrix(metric.components)
    cofactors = named(f"cofactor_{name}", matrix.adjugate().tolist(), symmetric=True)
    determinant = named(f"det_{name}", sum(metric[0, k] * cofactors[0, k] for k in range(3)))
    return named(f"{name}_up", cofactors / determinant, symmetric=True), determinant


def connection(name: str, up: Tensor, half_slopes: Tensor) -> tuple[Tensor, Tensor]:
    """Christoffel's symbols of the first and the second kind, symmetric in their last indices."""
    lower = named(
        f"{name}_low", half_slopes["jki"] + half_slopes["kji"] - half_slopes["ijk"], symmetric=True
    )
    return lower, named(name, up["il"] * lower["ljk"], symmetric=True)
