"""Equations that are of second order in space."""

from collections.abc import Mapping
from typing import Any

import sympy
from sympy import Expr, Symbol

from hugoniot.errors import InputError
from hugoniot.symbolic._code import scheduled_statements, wrapped
from hugoniot.symbolic._equation import Equation, Table, read_diagnostics
from hugoniot.symbolic._header import Header, Parts
from hugoniot.symbolic._named import AXES, COORDINATES, TIME, needed_by
from hugoniot.symbolic._speeds import Waves
from hugoniot.symbolic._system import ZERO, System, reading
from hugoniot.symbolic._tensors import Tensor, expression_of
from hugoniot.symbolic._variables import list_components


class SecondOrderSystem(System):
    """dQ/dt + advection . grad Q = rates, with the unknowns in the order of their declaration."""

    def __init__(self, dim: int, unknowns: object, fields: object, parameters: Table) -> None:
        super().__init__(dim, unknowns, fields, parameters)
        # Each derivative's symbol, with the number of its variable and its axes.
        self.derivatives: dict[Symbol, tuple[int, ...]] = {
            slope: (k, axis)
            for axis, slopes in enumerate(self.slopes)
            for k, slope in enumerate(slopes.values())
        }
        self._seconds: dict[tuple[int, ...], Symbol] = {}
        self.rates = [ZERO] * len(self.unknowns)
        self.advection: list[list[Expr]] = []
        self.projection: list[Expr] = []
        self.outgoing: list[Expr] = []

    def _slope(self, symbol: Symbol, axis: int) -> Expr:
        if symbol not in self.derivatives:
            return super()._slope(symbol, axis)
        k, *axes = self.derivatives[symbol]
        if len(axes) > 1:
            raise InputError(f"{self.state[k]} has a third derivative; the second is the highest")
        if axis >= self.dim:
            return ZERO
        key = (k, *sorted([*axes, axis]))
        if key not in self._seconds:
            name = f"d{AXES[key[1]]}{AXES[key[2]]}_{self.state[k].name}"
            self._seconds[key] = sympy.Dummy(name, real=True)
            self.derivatives[self._seconds[key]] = key
        return self._seconds[key]

    def _refuse_others(self, expressions: list[Expr], with_slopes: bool) -> None:
        used = set(needed_by(expressions))
        if TIME in used or (not with_slopes and used & {*COORDINATES, *self.derivatives}):
            allowed = "the state, its derivatives and the place" if with_slopes else "the state"
            raise InputError(f"may depend only on {allowed}")

    def set_rates(self, table: object) -> None:
        self.rates = [self.resolve(expression_of(row)) for row in self._in_order(table, ZERO)]

    def set_advection(self, given: Any) -> None:
        table = given if isinstance(given, Mapping) else dict.fromkeys(self.unknown_symbols, given)
        rows = self._in_order(self._by_component(table), ZERO)
        velocities = [self.per_axis(row) for row in rows]
        self.advection = [[each[axis] for each in velocities] for axis in range(self.dim)]

    def set_projection(self, table: object) -> None:
        rows = zip(self.unknown_symbols, self._in_order(table, None), strict=True)
        self.projection = [own if row is None else self.of_state(row) for own, row in rows]

    def set_outgoing(self, table: Table) -> None:
        rows = self._in_order(self._by_component(table), None)
        if missing := [
            own.name for own, row in zip(self.unknowns, rows, strict=True) if row is None
        ]:
            raise InputError(f"{missing[0]} has none")
        self.outgoing = [*map(self.of_state, rows)]

    def _by_component(self, table: Table) -> dict[Any, Any]:
        """The value for a tensor holds for each of its components."""
        return {
            name: value
            for key, value in table.items()
            for name in (
                [each.name for each in list_components(key, self.dim)]
                if isinstance(key, Tensor)
                else [key]
            )
        }


class SecondOrderHeader(Header):
    _system: SecondOrderSystem

    def _terms(self) -> list[str]:
        system = self._system
        fields = system.state[len(system.unknowns) :]
        rates = {
            f"dt_{each.name}": rate
            for each, rate in zip(system.unknowns, system.rates, strict=True)
        }
        members = [self._with_derivatives("State time_derivative", rates, ", double time")]
        if system.advection:
            members.append(self._along_axes("State", "advection", system.advection))
        if system.projection:
            results = system.projection + fields
            members.append(self._function("State project(const State& q)", results, self._inputs))
        if system.outgoing:
            signature = f"State outgoing_speeds({self._cell})"
            members.append(self._function(signature, system.outgoing, self._inputs))
        return members

    def _choose_derived(self) -> list[Any]:
        return []

    def _is_linear(self) -> bool:
        return False

    def _is_branch_free(self) -> bool:
        system = self._system
        terms = [*system.rates, *system.projection, *self._parts.diagnostics.values()]
        terms += [each.bound for each in self._parts.waves]
        return not self._has_branches(terms + [v for row in system.advection for v in row])

    def _diagnose(self) -> str:
        if not (diagnostics := self._parts.diagnostics):
            return ""
        start = f"hugoniot::Vector<Real, {len(diagnostics)}> diagnose"
        return self._with_derivatives(
            start, {each.name: value for each, value in diagnostics.items()}
        )

    def _with_derivatives(self, start: str, results: dict[str, Expr], more: str = "") -> str:
        inputs = self._inputs | {each: f"position[{axis}]" for axis, each in enumerate(COORDINATES)}
        derivatives = {
            each: f"gradient({', '.join(map(str, key))})"
            for each, key in self._system.derivatives.items()
        }
        signature = (
            f"{start}({self._cell}, const auto& gradient, "
            f"const hugoniot::Vector<Real, Dim>& position{more})"
        )
        lowered = {name: self._lower(value) for name, value in results.items()}
        body = scheduled_statements(lowered, inputs | {TIME: "time"} | derivatives, self._members)
        return wrapped(f"{signature} const {{", 2) + body + "  }\n"


class SecondOrderEquation(Equation):
    """dQ/dt + advection . grad Q = time_derivative, in `dim` dimensions. Raises `InputError`.

    Args:
        unknowns: Symbols, or tensors of them. One that is `positive` must stay so.
        time_derivative: For each unknown, an expression of the state, its first and second
            derivatives, x, y, z and t.
        speed: A bound on the wave speeds with the advection, or one for each axis.
        advection: A velocity for all unknowns, or a dict with one for some. It is upwinded.
        projection: For some unknowns, the values that restore algebraic constraints.
        outgoing_speeds: Each unknown's speed at a radiative side, if not the fastest.
        parameters: Symbols with their defaults, which a case may replace.
        fields: Symbols that vary in space, as a case gives them.
        axial: Those of the variables that are pseudovectors or pseudoscalars, for walls.
        diagnostics: Named expressions of the state, its derivatives and the place, for the output.
        source_rate: A bound on the rates of the terms without derivatives, which limits the step.
    """

    def __init__(
        self,
        *,
        dim: int,
        unknowns: object,
        time_derivative: object,
        speed: object,
        advection: object = None,
        projection: Table | None = None,
        outgoing_speeds: Table | None = None,
        parameters: Table | None = None,
        fields: object = (),
        axial: object = (),
        diagnostics: Mapping[str, Any] | None = None,
        source_rate: object = None,
    ) -> None:
        system = SecondOrderSystem(dim, unknowns, fields, parameters or {})
        with reading("axial"):
            system.make_axial(axial)
        with reading("time_derivative"):
            system.set_rates(time_derivative)
        with reading("speed"):
            self.speeds = system.per_axis(speed)
        with reading("advection"):
            if advection is not None:
                system.set_advection(advection)
        if not system.advection and not system.derivatives.keys() & set(needed_by(system.rates)):
            raise InputError(
                "time_derivative: has no derivative in space. SymPy's diff() of a plain symbol "
                "is 0; write Derivative(u, x, 2) or use gradient()"
            )
        with reading("projection"):
            if projection is not None:
                system.set_projection(projection)
        with reading("outgoing_speeds"):
            if outgoing_speeds is not None:
                system.set_outgoing(outgoing_speeds)
        with reading("source_rate"):
            rate = None if source_rate is None else system.of_state(source_rate)
        with reading("diagnostics"):
            shown = read_diagnostics(system, diagnostics or {})
        waves = [Waves(bound) for bound in self.speeds]
        parts = Parts(system, waves, None, shown, False, rate, has_walls=True)
        self.header = SecondOrderHeader(parts).text()
