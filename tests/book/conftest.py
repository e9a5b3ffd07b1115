import pytest


@pytest.fixture(autouse=True)
def few_simulated_races(monkeypatch):
    """No test reads a card's strength to the percent."""
    monkeypatch.setattr("oracle.book.strength.RACES", 400)
