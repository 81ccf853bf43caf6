"""A review of four leases, which has not been filled yet."""

import pytest

from tests.support.reviews import ENDS, PETS, RENT, add_leases


@pytest.fixture
def review(library, workspace, owner):
    add_leases(library)
    return workspace.reviews.create(owner, "Leases", ["Documents"], [RENT, ENDS, PETS])
