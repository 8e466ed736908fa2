import pytest

from kgplatform.store.write import writer


@pytest.fixture(params=["in_place", pytest.param("staged", marks=pytest.mark.system)])
def either_way(request, monkeypatch):
    """Both ways of writing: in one transaction, and as a staged copy."""
    if request.param == "staged":
        monkeypatch.setattr(writer, "MOST_CHANGES_IN_ONE_TRANSACTION", 0)
