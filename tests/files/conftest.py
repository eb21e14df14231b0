import pytest


@pytest.fixture
def saved(tmp_path):
    """Write text to a file, byte for byte, and give its path."""

    def save(text, encoding="utf-8", name="table.csv"):
        path = tmp_path / name
        path.write_bytes(text.encode(encoding))
        return path

    return save
