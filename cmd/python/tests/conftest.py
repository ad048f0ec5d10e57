import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def cases():
    """Synthetic cases, on which the model is worse in one country."""
    random = np.random.default_rng(1)
    label = random.integers(0, 2, 600)
    country = random.choice(["DE", "NA", "BR"], 600)
    logit = random.normal(size=600) + label * np.where(country == "BR", 0.2, 2) - 1
    return pd.DataFrame({"id": np.arange(600) + 2**60, "label": label, "score": 1 / (1 + np.exp(-logit)), "country": country})


@pytest.fixture
def y(cases):
    return cases["label"].to_numpy()


@pytest.fixture
def scores(cases):
    return cases["score"].to_numpy()
