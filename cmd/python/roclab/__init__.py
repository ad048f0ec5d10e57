"""See what a classifier's threshold does.

Every number is computed by the roclab program that comes with this package.
"""

import os
from typing import TYPE_CHECKING

from . import _keywords, _program
from ._options import EvaluateOptions, PushOptions, ShowOptions
from ._results import Error, Report, Unmet
from ._tables import Inputs
from ._version import __version__
from ._workbench import Workbench

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Error", "Report", "Unmet", "Workbench", "__version__", "evaluate", "push", "show"]


@_keywords.documented(EvaluateOptions)
def evaluate(
    data: object,
    y_score: object = None,
    *,
    truth: object = None,
    baseline: object = None,
    **options: "Unpack[EvaluateOptions]",
) -> Report:
    """Report on a classifier: the API's JSON, which a notebook shows as findings and figures.

    data      A DataFrame, a dict of columns, a path, or what Trainer.predict returns.
              With y_score, the true labels.
    y_score   A score for each case, or a column for each class or model.
    truth     The labels, if data has none. A table is joined by its id, an array by position.
    baseline  What to compare with: data, a pair (y_true, y_score), or other scores for the same cases.

    Raises Error if the data leave a question open, and Unmet if a rule in require is broken.
    """
    query = {"task": ["auto"], "summary": ["true"]} | _keywords.query(options, EvaluateOptions)
    return Report.of(_program.ask("evaluate", Inputs(data, y_score, truth, baseline), query))


@_keywords.documented(ShowOptions)
def show(
    data: object,
    y_score: object = None,
    *,
    truth: object = None,
    baseline: object = None,
    height: int = 860,
    port: int = 0,
    **options: "Unpack[ShowOptions]",
) -> Workbench:
    """Open the live workbench, which a notebook shows in the cell. It takes data as evaluate does.

    It is served from memory to this computer alone, until the cell is run again or Python ends.

    height    That of the frame, in pixels.
    port      The port to serve on. By default, any that is free.
    """
    query = _keywords.query(options, ShowOptions)
    return Workbench(Inputs(data, y_score, truth, baseline), query, height, port)


@_keywords.documented(PushOptions)
def push(
    data: object,
    y_score: object = None,
    *,
    to: str,
    token: str | None = None,
    truth: object = None,
    baseline: str | None = None,
    timeout: float = 300,
    **options: "Unpack[PushOptions]",
) -> Report:
    """Save data as a dataset's next version on a server, and report on it. It takes data as evaluate does.

    to        The link of any version of the dataset; or a server, for a first version.
    token     The dataset's delete token. By default, ROCLAB_TOKEN in the environment.
    baseline  "previous", or a saved dataset's id or link.
    timeout   The seconds for which the server may stay silent.

    The report's url and version say what was saved.
    """
    query = {"summary": ["true"]} | _keywords.query(options, PushOptions)
    if "/d/" not in to:  # a later version is read as the last was
        query.setdefault("task", ["auto"])
    if baseline is not None:
        query["baseline"] = [str(baseline)]
    environment = None if token is None else os.environ | {"ROCLAB_TOKEN": token}
    inputs = Inputs(data, y_score, truth, None)
    return Report.of(_program.ask("push", inputs, query, environment, to=to, timeout=timeout))
