"""Animates the frames of a run with Matplotlib."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.animation import FuncAnimation, writers
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hugoniot.errors import InputError

Draw = Callable[[int, Axes, dict[str, Any]], None]


def animate(draw: Draw, count: int, fps: float, style: dict[str, Any]) -> FuncAnimation:
    if not fps > 0:
        raise InputError(f"fps is a number of frames a second above 0, and not {fps!r}")
    figure = Figure(layout="constrained")

    def drawn(frame: int) -> Axes:
        figure.clear()
        ax = figure.add_subplot()
        draw(frame, ax, dict(style))
        return ax

    limits = np.array([limits_of(drawn(frame)) for frame in range(count)])
    lowest, highest = np.nanmin(limits), np.nanmax(limits)

    def show(frame: int) -> list[Axes]:
        ax = drawn(frame)
        if colours := colours_of(ax):
            colours.set_clim(lowest, highest)
        else:
            ax.set_ylim(lowest, highest)
        return [ax]

    return FuncAnimation(figure, show, count, interval=1000 / fps)


def colours_of(ax: Axes) -> Any:
    """None for a curve."""
    return next(iter([*ax.images, *ax.collections]), None)


def limits_of(ax: Axes) -> Any:
    colours = colours_of(ax)
    return colours.get_clim() if colours else ax.get_ylim()


def save(animation: FuncAnimation, file: Path) -> None:
    writer = "pillow" if file.suffix.lower() in (".gif", ".webp") else "ffmpeg"
    if not writers.is_available(writer):
        raise InputError(f"{file} needs the program ffmpeg; a .gif or a .webp does not")
    file.parent.mkdir(parents=True, exist_ok=True)
    animation.save(file, writer=writer, dpi=120)
