import shutil

from support.fleet import Fleet
from support.home import DATA


def test_a_ledger_as_the_first_release_wrote_it(home):
    fleet = Fleet(home)
    shutil.copytree(DATA / "formats/ledger-1", fleet.ledger.parent)
    before = fleet.text
    assert fleet.run("verify").code == 0
    assert [entry["id"] for entry in fleet.run("list", "--json").json["entries"]] == [
        "K-001",
        "R-001",
        "P-001",
    ]
    assert "K-002" in fleet.run("kudo").out
    assert fleet.text.startswith(before)
