"""Keywords, as the API's options."""

import difflib
import inspect
import json
import textwrap
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, get_args

from ._options import Many
from ._results import Error

Function = TypeVar("Function", bound=Callable[..., Any])


def documented(options: type) -> Callable[[Function], Function]:
    """Spell the options out in a function's help, and in the signature that completion reads."""

    def document(function: Any) -> Any:
        signature = inspect.signature(function)
        *parameters, _ = signature.parameters.values()
        lines = [inspect.getdoc(function) or "", "", "Options, as in the API:", ""]
        for name, hint in options.__annotations__.items():
            parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None))
            lines += [name, textwrap.indent(hint.__metadata__[0], "    ")]
        function.__signature__ = signature.replace(parameters=parameters)
        function.__doc__ = "\n".join(lines)
        return function

    return document


def query(given: Mapping[str, object], options: type) -> dict[str, list[str]]:
    hints = options.__annotations__
    for name in given.keys() - hints.keys():
        close = difflib.get_close_matches(name, hints)
        advice = f"Did you mean {' or '.join(close)}?" if close else "help() lists them."
        raise Error(f"There is no keyword {name}. {advice}", parameter=name, choices=close)
    return {name: _texts(name, value, hints[name]) for name, value in given.items() if value is not None}


def _texts(name: str, value: object, hint: Any) -> list[str]:
    kind, meaning = get_args(hint)
    if isinstance(value, Mapping):
        return [json.dumps({str(key): float(each) for key, each in value.items()})]
    if isinstance(value, str) or not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0:
        return [str(value)]
    if kind != Many | None:
        advice = " Put the column in the data, and give its name." if "column" in meaning else ""
        raise Error(f"{name} takes one value, not several. {meaning}{advice}", parameter=name)
    return [str(each) for each in value]
