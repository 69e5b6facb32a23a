import numpy as np
import pytest

from querycrux.attention.decision import IS_VALID, UNCALIBRATED
from querycrux.training.calibration import fit_yes_or_no


def test_many_rows_recover_the_weights_that_made_them():
    chance = np.random.default_rng(1)
    evidence = chance.normal(size=(5000, 2))
    truth = chance.random(5000) < 1 / (1 + np.exp(-(evidence @ [2, 0.5] - 1)))
    assert fit_yes_or_no(IS_VALID, evidence, truth, np.ones(5000)) == pytest.approx([2, 0.5, -1], abs=0.2)


def test_a_handful_of_rows_barely_moves_them():
    fitted = fit_yes_or_no(IS_VALID, np.array([[1.0, 1], [-1, -1]]), np.array([True, False]), np.ones(2))
    assert fitted == pytest.approx(UNCALIBRATED[IS_VALID], abs=0.15)
