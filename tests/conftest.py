import sys
from pathlib import Path

import pytest

from castlist.cli.main import main
from castlist.demo.episode import write_sample
from castlist_core.store.folder import FolderStore
from tests.sample import SampleWithTruth

pytest.register_assert_rewrite("tests.contract")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def real_data():
    """Real footage and text. They are not ours to ship, so they lie beside the checkout or nowhere."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real footage and text are not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def models():
    folder = ROOT / ".models"
    assert folder.is_dir(), "run `make test-models` first"
    return folder


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The demo's generated episode, with its truth."""
    return SampleWithTruth(**vars(write_sample(tmp_path_factory.mktemp("sample") / "not yet made")))


@pytest.fixture
def castlist(monkeypatch, capsys, tmp_path):
    """Runs a command line in this process, from the test's folder. Gives its status and its output."""
    monkeypatch.chdir(tmp_path)

    def castlist(arguments):
        monkeypatch.setattr(sys, "argv", ["castlist", *arguments.split()])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, "".join(capsys.readouterr())

    return castlist


@pytest.fixture
def store(tmp_path):
    return FolderStore(tmp_path / "store")
