"""Equations from SymPy, in components or in tensor notation. docs/sympy.md is the manual."""

from hugoniot.symbolic._equation import Equation
from hugoniot.symbolic._second_order import SecondOrderEquation
from hugoniot.symbolic._tensors import Tensor, delta, gradient, named, tensor, vector

__all__ = [
    "Equation",
    "SecondOrderEquation",
    "Tensor",
    "delta",
    "gradient",
    "named",
    "tensor",
    "vector",
]
