"""What users state of an equation."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from sympy import Expr, S, Symbol

from hugoniot._base import AnyPath
from hugoniot.errors import InputError
from hugoniot.symbolic._eigenvalues import check_waves, draw_states, has_mirror_symmetry, jacobians
from hugoniot.symbolic._header import Header, Parts
from hugoniot.symbolic._named import AXES
from hugoniot.symbolic._primitives import Primitives
from hugoniot.symbolic._samples import read_ranges
from hugoniot.symbolic._speeds import Waves, derive_waves
from hugoniot.symbolic._system import System, reading
from hugoniot.symbolic._tensors import component_name, components_of
from hugoniot.symbolic._variables import Component, check_name

Table = Mapping[Any, Any]


class Equation:
    """dQ/dt + div flux + product = source, in `dim` dimensions. Raises `InputError`.

    Args:
        unknowns: Symbols, or tensors of them. One that is `positive` must stay so.
        flux: For each unknown that has one, a value for each axis.
        product: For each unknown that has one, terms that are linear in first derivatives.
        source: Likewise, but on the right side. Either may have terms of both kinds.
        parameters: Symbols with their defaults, which a case may replace.
        fields: Symbols that vary in space, as a case gives them.
        axial: Those of the variables that are pseudovectors or pseudoscalars, for walls.
        primitives: As many `named` values or unknowns as there are unknowns.
        speed: A bound on the size of the wave speeds, or one for each axis; by default derived.
        states: Ranges of the variables, within which the wave speeds are checked.
        diagnostics: Named expressions of the state and its derivatives, for the output.
        source_is_mild: A promise that the source need not limit the step.
        source_rate: A bound on the rates of the source, which then limits the step.
    """

    def __init__(
        self,
        *,
        dim: int,
        unknowns: object,
        flux: object = None,
        product: object = None,
        source: object = None,
        parameters: Table | None = None,
        fields: object = (),
        axial: object = (),
        primitives: object = None,
        speed: object = None,
        states: Table | None = None,
        diagnostics: Mapping[str, Any] | None = None,
        source_is_mild: bool = False,
        source_rate: object = None,
    ) -> None:
        system = System(dim, unknowns, fields, parameters or {})
        with reading("axial"):
            system.make_axial(axial)
        with reading("flux"):
            system.set_flux({} if flux is None else flux)
        with reading("product"):
            system.add_terms({} if product is None else product, 1)
        if isinstance(product, Mapping) and any(each is S.Zero for each in product.values()):
            message = (
                "a product is 0; for a plain symbol, u.diff(x) is, and Derivative(u, x) is not"
            )
            warnings.warn(message, stacklevel=2)
        with reading("source"):
            system.add_terms({} if source is None else source, -1)
        with reading("source_rate"):
            rate = None if source_rate is None else system.of_state(source_rate)
        with reading("primitives"):
            reconstructed = None if primitives is None else Primitives(system, primitives)
        with reading("speed"):
            waves = find_waves(system, reconstructed, speed)
        with reading("diagnostics"):
            shown = read_diagnostics(system, diagnostics or {})
        with reading("states"):
            ranges = read_ranges(states or {})
        samples = draw_states(system, reconstructed, waves, ranges)
        matrices = jacobians(samples, system)
        check_waves(system, waves, samples, matrices)
        has_walls = has_mirror_symmetry(system, samples, matrices)
        parts = Parts(system, waves, reconstructed, shown, source_is_mild, rate, has_walls)
        self.header: str = Header(parts).text()
        """The C++ that the engine compiles."""
        self.speeds: list[Expr] = [each.bound for each in waves]
        """The bound along each axis."""

    def save(self, file: AnyPath) -> None:
        """Writes the header, for `equation.file` in a case file."""
        Path(file).write_text(self.header, "ascii")


def find_waves(system: System, primitives: Primitives | None, speed: object) -> list[Waves]:
    if speed is None:
        return derive_waves(system, primitives)
    return [Waves(bound) for bound in system.per_axis(speed)]


def read_diagnostics(system: System, given: Mapping[str, Any]) -> dict[Component, Expr]:
    if not isinstance(given, Mapping):
        raise InputError(f"expected a dict from names to expressions, not {type(given).__name__}")
    found = {}
    for name, value in given.items():
        for index, each in np.ndenumerate(components_of(value)):
            own = check_name(component_name(str(name), index))
            if own in system.symbols:
                raise InputError(f"the name {own} already has another meaning")
            component = Component(own, Symbol(own), "".join(AXES[axis] for axis in index))
            found[component] = system.of_state(each, with_slopes=True)
    return found
