"""Each kind of data gives scikit-learn's numbers."""

import array
import collections
import datetime
import decimal
import math

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import softmax
from sklearn import metrics

import roclab

PredictionOutput = collections.namedtuple("PredictionOutput", "predictions label_ids metrics")


class Interface:
    def __init__(self, values):
        self.values, self.__array_interface__ = values, values.__array_interface__


class Tensor:
    """As PyTorch's, it is no array while it has gradients."""

    def __init__(self, values, has_gradients=True):
        self.values, self.has_gradients, self.dtype = values, has_gradients, f"torch.{values.dtype}"

    def detach(self):
        return Tensor(self.values, has_gradients=False)

    def cpu(self):
        return self

    def __array__(self, dtype=None, copy=None):
        assert not self.has_gradients
        return self.values


def auc_of(report):
    return pytest.approx(report["models"][0]["auc"], abs=1e-12)


FORMS = {
    "array": lambda a: a,
    "list": lambda a: a.tolist(),
    "tuple": lambda a: tuple(a.tolist()),
    "generator": lambda a: (x for x in a.tolist()),
    "list of scalars": list,
    "array.array": lambda a: array.array("d", a),
    "Series": pd.Series,
    "nullable": lambda a: pd.Series(a).convert_dtypes(),
    "objects": lambda a: pd.Series(a, dtype=object),
    "categories": lambda a: pd.Series(a).astype("category"),
    "Decimal": lambda a: [decimal.Decimal(repr(x)) for x in a.tolist()],
    "one column": lambda a: a[:, None],
    "rows of one": lambda a: a[:, None].tolist(),
    "strided": lambda a: np.repeat(a, 2)[::2],
    "big-endian": lambda a: a.astype(a.dtype.newbyteorder(">")),
    "interface": Interface,
    "tensor": Tensor,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_labels_and_scores_in_any_form(form, y, scores):
    assert auc_of(roclab.evaluate(form(y), form(scores))) == metrics.roc_auc_score(y, scores)


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_neighbouring_doubles_stay_apart(form):
    low = 0.1 + 0.2
    high = math.nextafter(low, 1)
    report = roclab.evaluate([0, 1, 0, 1], form(np.array([low, high, low, high])), threshold=low)
    point = report["models"][0]["point"]
    assert (point["threshold"], point["tp"], point["fp"]) == (low, 2, 0)


@pytest.mark.parametrize("form", [np.array, list, pd.Series])
def test_a_float32_meets_its_own_threshold(form):
    report = roclab.evaluate([0, 1], form(np.float32([0.1, 0.9])), threshold=0.9, ties="positive")
    assert report["models"][0]["point"]["tp"] == 1


def test_tables_in_any_form(cases, tmp_path):
    cases.to_csv(tmp_path / "cases.csv", index=False)
    want = roclab.evaluate(tmp_path / "cases.csv", slice="country", name="Cases")
    assert auc_of(want) == metrics.roc_auc_score(cases["label"], cases["score"])
    assert any("BR" in finding["text"] for finding in want["findings"])
    for table in [
        cases,
        cases.set_index("id"),
        cases.assign(image=list(np.zeros((600, 4, 4)))),
        cases.to_dict("list"),
        cases.to_dict("records"),
        cases.to_records(index=False),
        str(tmp_path / "cases.csv"),
    ]:
        got = roclab.evaluate(table, slice=["country"], name="Cases")
        assert (got["models"], got["findings"]) == (want["models"], want["findings"])


ODD_COLUMNS = {
    "id": [2**62 + 1, 2**62 + 2, None, 2**62 + 3],
    "note": ['a "b", c', "007", "北京", "NA"],
    "label": [True, True, True, False],
    "score": [0.9, 0.8, 0.7, 0.1],
}
ODD_CASES = [["4611686018427387905", 'a "b", c'], ["4611686018427387906", "007"], [None, "北京"]]


def listed(table, *columns):
    return [[case["columns"][name] for name in columns] for case in roclab.evaluate(table, cell="tp")["cases"]["cases"]]


def test_ids_and_texts_arrive_as_they_are():
    frame = pd.DataFrame(ODD_COLUMNS | {"id": pd.array(ODD_COLUMNS["id"], dtype="Int64")})
    for table in ODD_COLUMNS, frame, frame.astype({"id": "category", "note": "string"}):
        assert listed(table, "id", "note") == ODD_CASES


def test_a_time_is_that_of_its_own_zone(y, scores):
    days = pd.date_range("2026-03-01 00:30", periods=600, freq="D", tz="Asia/Tokyo")
    naive = days.tz_localize(None)
    for column in pd.Series(days), days.to_pydatetime().tolist(), naive.to_numpy(), [day.date() for day in naive]:
        assert roclab.evaluate({"day": column, "label": y, "score": scores}, where="day<2026-04-01")["rows"] == 31


def test_missing_scores_are_skipped(y, scores):
    gaps = np.arange(600) < 7
    with_nan = np.where(gaps, np.nan, scores)
    with_none = [None] * 7 + scores[7:].tolist()
    for column in with_nan, with_none, np.ma.array(scores, mask=gaps), pd.Series(with_none, dtype="Float64"):
        assert auc_of(roclab.evaluate(y, column)) == metrics.roc_auc_score(y[7:], scores[7:])


def test_predict_proba_beside_words(y, scores):
    words, proba = np.array(["ham", "spam"])[y], np.c_[1 - scores, scores]
    want = metrics.roc_auc_score(y, scores)
    assert auc_of(roclab.evaluate(y, proba)) == want
    assert auc_of(roclab.evaluate(words, proba, level=np.array(["ham", "spam"]), positive="spam")) == want
    assert auc_of(roclab.evaluate(words, proba[:, ::-1], level=["spam", "ham"], positive="spam")) == want
    assert auc_of(roclab.evaluate(words, pd.DataFrame(proba, columns=["ham", "spam"]), positive="spam")) == want


def test_a_column_for_each_class():
    random = np.random.default_rng(2)
    kinds = random.integers(0, 4, 500)
    logits = random.normal(size=(500, 4)) + 2 * np.eye(4)[kinds] + 3 * random.normal(size=(500, 1))
    proba = softmax(logits, axis=1)
    want = metrics.roc_auc_score(kinds, proba, multi_class="ovr")
    for data in [
        (kinds, proba),
        (kinds, np.asfortranarray(logits)),
        (kinds.tolist(), logits.tolist()),
        (pd.DataFrame({"label": kinds, "probs": list(proba)}),),
        (PredictionOutput(logits, kinds, {}),),
        (PredictionOutput((logits, np.zeros((500, 3, 8))), kinds, {}),),
    ]:
        assert roclab.evaluate(*data)["multiclass"]["macro"]["auc"] == pytest.approx(want)


def test_many_labels():
    random = np.random.default_rng(4)
    truth = random.integers(0, 2, (300, 3))
    logits = random.normal(size=(300, 3)) + 2 * truth - 1
    for data in (truth, logits), (sparse.csr_matrix(truth), logits), (PredictionOutput(logits, truth.astype("f4"), {}),):
        assert roclab.evaluate(*data)["multilabel"]["macro"]["auc"] == pytest.approx(metrics.roc_auc_score(truth, logits))


def test_several_models(y, scores):
    other = y + np.random.default_rng(3).normal(size=600)
    models = {"prob": scores, "svm": other, "rule": other > 0.5, "seed_2": scores**2}
    report = roclab.evaluate(y, models)
    want = {name: metrics.roc_auc_score(y, own) for name, own in models.items()}
    assert {model["name"]: model["auc"] for model in report["models"]} == pytest.approx(want)


def test_a_pipelines_records_give_the_confidence_in_their_label(y, scores):
    records = [{"label": "spam" if score > 0.5 else "ham", "score": max(score, 1 - score)} for score in scores]
    report = roclab.evaluate(np.array(["ham", "spam"])[y], records, positive="spam")
    assert auc_of(report) == metrics.roc_auc_score(y, scores)


def test_truth_is_joined_by_id_or_by_position(cases, y, scores, tmp_path):
    shuffled = cases[["id", "label"]].sample(frac=1, random_state=1)
    shuffled.to_csv(tmp_path / "truth.csv", index=False)
    for data, truth in (cases[["id", "score"]], shuffled), (cases[["id", "score"]], tmp_path / "truth.csv"), (scores, y):
        assert auc_of(roclab.evaluate(data, truth=truth)) == metrics.roc_auc_score(y, scores)


def test_a_baseline_is_paired_where_its_cases_are_known(cases, y, scores):
    old = scores.round(1)
    for report, is_paired in [
        (roclab.evaluate(y, scores, baseline=old), True),
        (roclab.evaluate(y, scores, baseline=(y, old)), True),
        (roclab.evaluate(scores, truth=y, baseline=old), True),
        (roclab.evaluate(cases, baseline=cases.assign(score=old).iloc[::-1]), True),
        (roclab.evaluate(y, scores, baseline=(y[::-1], old[::-1])), False),
    ]:
        (change,) = report["baseline"]["models"]
        assert change["paired"] == is_paired
        assert change["auc_difference"] == pytest.approx(metrics.roc_auc_score(y, scores) - metrics.roc_auc_score(y, old))


@pytest.mark.polars
def test_polars(y, scores):
    import polars as pl

    want = metrics.roc_auc_score(y, scores)
    assert auc_of(roclab.evaluate(pl.Series(y), pl.Series(scores))) == want
    assert auc_of(roclab.evaluate(y, pl.DataFrame({"forest": scores}))) == want
    assert auc_of(roclab.evaluate(pl.DataFrame({"label": y, "probs": np.c_[1 - scores, scores]}))) == want
    frame = pl.DataFrame(ODD_COLUMNS)
    for table in frame, frame.to_dict():
        assert listed(table, "id", "note") == ODD_CASES
    first = datetime.datetime(2026, 3, 1, 0, 30)
    days = pl.Series([first + datetime.timedelta(days=i) for i in range(600)]).dt.replace_time_zone("Asia/Tokyo")
    columns = {"day": days, "label": y, "score": scores}
    for table in columns, pl.DataFrame(columns):
        assert roclab.evaluate(table, where="day<2026-04-01")["rows"] == 31
    with pytest.raises(roclab.Error, match="collect"):
        roclab.evaluate(frame.lazy())
