"""A bucket that 0.2.0 filled, under today's services, with its videos gone."""

import zipfile
from pathlib import Path

import httpx2

from castlist_core.records.runs import Episode
from tests.cluster.faults.test_series import faces

ARCHIVE = Path(__file__).parents[2] / "released" / "0.2.0.zip"


def test_its_episodes_are_reviewed_corrected_renamed_exported_and_erased(cluster, environment):
    with zipfile.ZipFile(ARCHIVE) as archive:
        for name in (
            name for name in archive.namelist() if name.startswith("library/") and "/orbit-" in name
        ):
            cluster.store.put(name.removeprefix("library/"), archive.read(name))
    first, second = ({"series": "Orbit", "episode": episode} for episode in "12")
    gateway = cluster.running("gateway")[0].url
    headers = {"Authorization": f"Bearer {environment['CASTLIST_TOKEN']}"}

    with httpx2.Client(base_url=f"{gateway}/v1", headers=headers, timeout=60) as api:
        assert len(api.get("/outline", params=first).json()["stills"]) == 7
        edit = {"revision": 6, "action": "rename", "character": "Vega", "name": "Ortiz"}
        assert api.post("/corrections", json=first | edit).json()["revision"] == 7
        cluster.settle()
        assert "2: revision 3" in cluster.castlist("rename", "--series", "Orbit", "--gateway", gateway)
        assert "Ortiz" in api.get("/export", params={**second, "format": "csv"}).text
    assert set(faces(cluster, Episode(**second))) == {"Ortiz", "Captain Marlow"}

    cluster.castlist("erase", "--series", "Orbit", "--yes", "--gateway", gateway)
    assert faces(cluster, Episode(**second)) == {}
