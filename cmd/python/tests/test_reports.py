"""Options, errors, and how a report shows."""

import inspect
import json
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import roclab


def test_it_is_the_commands_json(cases, tmp_path):
    path = tmp_path / "cases.csv"
    cases.to_csv(path, index=False)
    flags = "--json --summary --slice country --best min_recall --target 0.8 --sure 0.95 --calibration"
    printed = subprocess.run(["roclab", "eval", path, *flags.split()], capture_output=True, check=True).stdout
    report = roclab.evaluate(path, slice=["country"], best="min_recall", target=0.8, sure=0.95, calibration=True, model=None)
    assert report == json.loads(printed) == json.loads(json.dumps(report))


def test_a_question_is_worded_for_python(y, scores):
    words = np.array(["ham", 'sp"am'])[y]
    with pytest.raises(roclab.Error) as raised:
        roclab.evaluate(words, scores)
    question = raised.value
    assert (question.code, question.parameter, sorted(question.choices)) == ("choose_positive", "positive", ["ham", 'sp"am'])
    assert r'positive="sp\"am"' in question.detail
    assert vars(pickle.loads(pickle.dumps(question))) == vars(question)


LABELS, SCORES = [0, 1, 0, 1], [0.1, 0.9, 0.6, 0.7]


@pytest.mark.parametrize(
    ("data", "options", "code", "words"),
    [
        ((LABELS, SCORES), {"treshold": 0.3}, "bad_parameter", "no keyword treshold. Did you mean threshold"),
        ((LABELS, SCORES), {"best": "recall"}, "bad_parameter", "best must be youden"),
        ((LABELS, SCORES), {"weight": np.ones(4)}, "bad_parameter", "Put the column in the data"),
        ((LABELS, SCORES), {"slice": "country"}, "no_such_column", "country"),
        ((LABELS, [0.1, 0.9, float("inf"), 0.7]), {}, "bad_value", "Row 3.*skip_invalid=True"),
        ((LABELS, SCORES[:3]), {}, "unreadable", "4 and 3 rows"),
        ((LABELS, np.zeros((4, 2, 2))), {}, "bad_parameter", "y_score has 3 dimensions"),
        ((LABELS, 0.5), {}, "bad_parameter", "a value for each case"),
        ((LABELS, set(SCORES)), {}, "bad_parameter", "a value for each case"),
        (([], []), {}, "empty", "no cases"),
        (({},), {}, "empty", "no cases"),
        (("nowhere.csv",), {}, "not_found", "nowhere.csv"),
        (({"label": LABELS, "score": SCORES},), {"baseline": SCORES}, "bad_parameter", "baseline has no labels"),
        ((pd.Series(LABELS), pd.Series(SCORES).sort_values()), {}, "bad_parameter", "one index in two orders"),
        ((LABELS, np.zeros(2**27 + 1)), {}, "too_large", "limit of 1 GiB"),
    ],
)
def test_bad_input_names_its_cause(data, options, code, words):
    with pytest.raises(roclab.Error, match=f"(?s){words}") as raised:
        roclab.evaluate(*data, **options)
    assert raised.value.code == code
    assert "--" not in raised.value.detail


def test_an_unmet_requirement_fails_a_test(tmp_path):
    assert roclab.evaluate(LABELS, SCORES, require="auc>=0.9")["requirements"][0]["met"]
    with pytest.raises(roclab.Unmet) as raised:
        roclab.evaluate(LABELS, SCORES, require=["auc>=0.9", "precision>0.7"])
    assert [rule["met"] for rule in raised.value.report["requirements"]] == [True, False]

    (tmp_path / "test_gate.py").write_text(
        f"import roclab\ndef test_gate(): roclab.evaluate({LABELS}, {SCORES}, require='precision>0.7')"
    )
    run = subprocess.run([sys.executable, "-m", "pytest", tmp_path], capture_output=True, text=True)
    assert run.returncode == 1
    assert "Not met: precision>0.7" in run.stdout


def test_a_report_shows_with_no_script_or_server(cases):
    cases["country"] = cases["country"].replace("BR", "<script>alert(1)</script>")
    report = pickle.loads(pickle.dumps(roclab.evaluate(cases, slice="country", baseline=cases)))
    shown = report._repr_html_()
    assert shown.count('src="data:image/') == shown.count("src=") == 2
    assert "&lt;script&gt;" in shown
    assert not any(tag in shown for tag in ("<script", "<style", "<iframe", "<link"))
    assert all(finding["text"] in str(report) for finding in report["findings"])
    assert str(report).endswith("Add all=True for every number.")


def test_help_and_completion_know_the_options():
    for function in roclab.evaluate, roclab.show, roclab.push:
        assert {"best", "slice", "baseline"} <= inspect.signature(function).parameters.keys()
        assert "Find the threshold for this goal." in function.__doc__
