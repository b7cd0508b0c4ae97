import pytest
from stand_ins import Services


@pytest.fixture
def services(tmp_path):
    return Services(tmp_path)
