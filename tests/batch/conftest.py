import sys

import pytest

from castlist.cli.main import main
from tests.footage import drifting, write_video


@pytest.fixture
def castlist(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def castlist(arguments):
        monkeypatch.setattr(sys, "argv", ["castlist", *arguments.split()])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, "".join(capsys.readouterr())

    return castlist


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("clip") / "clip.mp4", drifting(1, 25))
