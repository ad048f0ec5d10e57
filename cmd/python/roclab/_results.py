"""What a call gives back."""

from typing import Any


class Error(Exception):
    """A problem with the data or an option, or a question that they leave open.

    code is one of the API's. parameter is the keyword at fault, or the one that answers the
    question, and choices has values for it. line is a row's number, from 1.
    """

    def __init__(self, detail: str, code: str = "bad_parameter", **where: Any) -> None:
        super().__init__(detail)
        self.detail = detail
        self.code = code
        self.parameter: str | None = where.get("parameter")
        self.choices: list[str] = where.get("choices", [])
        self.line: int | None = where.get("line")
        self.column: str | None = where.get("column")
        self.cases_needed: int | None = where.get("cases_needed")


class Report(dict[str, Any]):
    """The API's JSON. It prints as the terminal's report, and a notebook adds figures."""

    url: str | None = None
    version: int | None = None
    _text = ""
    _html: str | None = None

    @classmethod
    def of(cls, answer: dict[str, Any]) -> "Report":
        report = cls(answer["report"])
        report.url, report.version = answer.get("url"), answer.get("version")
        report._text, report._html = answer["text"].rstrip(), answer.get("html")
        broken = [rule["rule"] for rule in report.get("requirements", []) if not rule["met"]]
        if broken:
            unmet = Unmet(f"Not met: {', '.join(broken)}\n\n{report}", "unmet", parameter="require")
            unmet.report = report
            raise unmet
        return report

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str | None:
        return self._html


class Unmet(Error, AssertionError):
    """A rule in require is broken. The report is whole."""

    report: Report


for _public in Error, Report, Unmet:
    _public.__module__ = "roclab"  # for tracebacks and pickles
