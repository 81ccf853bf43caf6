"""Seeded faults in each kind of file. Set STILLROOM_TEST_FAULTS to try that many more, chosen at random."""

import os
import shutil

import pytest

from stillroom.core.paths import Folders
from tests.support.faults import KINDS, Specimen, try_a_fault

CASES = [*((kind, harm) for kind in KINDS for harm in ("flip", "cut")), ("library", "full disk")]
CASES += [(None, None)] * int(os.environ.get("STILLROOM_TEST_FAULTS", 0))


@pytest.fixture(scope="module")
def specimen(models_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("specimen")
    return Specimen(Folders(folder, models_folder, folder), folder)


@pytest.mark.parametrize(("seed", "kind", "harm"), [(seed, *case) for seed, case in enumerate(CASES)])
def test_no_wrong_data_is_shown_no_good_backup_is_lost_and_the_rest_is_rescued(specimen, tmp_path, seed, kind, harm):
    try_a_fault(specimen, seed, tmp_path / "trial", kind, harm)
    shutil.rmtree(tmp_path / "trial")
