"""A live page in a notebook's cell."""

import atexit
import html
import sys
from urllib.parse import urlsplit

from . import _program
from ._tables import Inputs

_open: list["Workbench"] = []


class Workbench:
    """A page that is being served at url, until close() or the end of a with block."""

    def __init__(self, inputs: Inputs, query: dict[str, list[str]], height: int, port: int) -> None:
        self._cell, self._run = _running_cell()
        for earlier in list(_open):
            is_replaced = self._cell and earlier._cell == self._cell and earlier._run != self._run
            if is_replaced or earlier.port == port:
                earlier.close()
        self._process, answer = _program.start("show", inputs, query, port=port)
        self._height = int(height)
        self.url: str = answer["url"]
        self.port: int | None = urlsplit(self.url).port
        _open.append(self)

    def close(self) -> None:
        if self in _open:
            _open.remove(self)
            _program.stop(self._process)

    def __enter__(self) -> "Workbench":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"roclab is open at {self.url}" if self in _open else "roclab is closed"

    def _repr_html_(self) -> str:
        url = html.escape(self.url)
        return f"""<iframe src="{url}" title="roclab" width="100%" height="{self._height}" allow="clipboard-write"
  style="border: 1px solid #8886; box-sizing: border-box; min-width: 340px"></iframe>
<p><a href="{url}" target="_blank">Open it in a tab</a>. Nothing above? It ends with its kernel, so run the cell again.
If Python runs on another machine, first run <code>ssh -L {self.port}:127.0.0.1:{self.port} HOST</code> on yours,
or use <code>roclab.evaluate</code>, which needs no server.</p>"""


def _running_cell() -> tuple[str | None, str | None]:
    """The ids of the notebook's cell that is running, and of this run of it."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    request = getattr(shell, "parent_header", {})
    return request.get("metadata", {}).get("cellId"), request.get("msg_id")


@atexit.register
def _close_all() -> None:
    for workbench in list(_open):
        workbench.close()
