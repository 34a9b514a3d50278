"""Hugoniot solves hyperbolic PDEs on CPUs and GPUs.

Make a `Case`, `run` it, and look at the `Result`. `hugoniot.symbolic` takes equations from SymPy.
"""

from hugoniot import _core
from hugoniot._case import Case, Plan
from hugoniot._live import LiveState
from hugoniot._progress import Progress
from hugoniot._ranks import rank, ranks
from hugoniot._result import Cells, Result
from hugoniot._run import Interrupted, Run
from hugoniot.errors import Error, InputError, NumericalError

__version__ = _core.version
__all__ = [
    "Case",
    "Cells",
    "Error",
    "InputError",
    "Interrupted",
    "LiveState",
    "NumericalError",
    "Plan",
    "Progress",
    "Result",
    "Run",
    "rank",
    "ranks",
]
