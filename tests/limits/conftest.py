import pytest

from proofs.cli import main


@pytest.fixture
def corrige(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder, and gives its status and all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main(arguments)
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def key(tmp_path):
    (tmp_path / "key.toml").write_text("[[question]]\nid = 'q1'\nkey = '2x - 2'\n")
    return str(tmp_path / "key.toml")
