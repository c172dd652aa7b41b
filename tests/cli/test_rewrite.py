"""plan --rewrite, against a table that really has those sizes."""

import pytest


def plan(orcplan, directory, *options):
    table = directory / "warehouse/demo.db/events"
    placement = ("--blocks", directory / "fsck.txt", "--hosts", directory / "hosts.txt")
    return orcplan.json("plan", table, *placement, "--slots", 20, *options)


@pytest.mark.parametrize("query", [(), ("--columns", "id,label_3")])
def test_estimate_is_near_the_count_of_a_table_written_that_way(orcplan, generator, tmp_path, query):
    shape = ("--partitions", 4, "--sizes", "fixed", "--columns", 8)
    generator(tmp_path / "small", *shape, "--files", 1600, "--file-size", "50M")
    generator(tmp_path / "large", *shape, "--files", 80, "--file-size", "1000M", "--stripes", 8)
    estimate = plan(orcplan, tmp_path / "small", "--rewrite", "file=1G,stripe=128M", *query)
    real = plan(orcplan, tmp_path / "large", *query)

    assert estimate["accuracy"] == "estimate"
    assert "rewritten" in [note["code"] for note in estimate["assumptions"]]
    assert estimate["bytes"] == plan(orcplan, tmp_path / "small")["bytes"]
    for field in ("files", "stripes", "physical_splits"):
        assert estimate[field] == real[field]
    assert estimate["mappers"] == pytest.approx(real["mappers"], rel=0.1)


def test_a_size_without_its_unit_is_refused(orcplan, tmp_path):
    assert "at least 1M" in orcplan("plan", tmp_path, "--rewrite", "file=256", status=2).stderr


def test_a_filter_prunes_partitions_but_no_new_stripe(orcplan, generator, tmp_path):
    generator(tmp_path, "--partitions", 4, "--files", 40, "--columns", 4)
    day = "dt = '2024-01-02'"
    estimate = plan(orcplan, tmp_path, "--rewrite", "file=1G", "--where", f"{day} and score < 100")
    assert estimate["bytes"] == plan(orcplan, tmp_path, "--where", day)["bytes"]
    assert (
        estimate["physical_splits"]
        == plan(orcplan, tmp_path, "--rewrite", "file=1G", "--where", day)["physical_splits"]
    )
    assert "partitions_pruned" in [reason["code"] for reason in estimate["reasons"]]


def test_text_files_keep_their_codec(orcplan, tmp_path):
    for number in range(12):
        with (tmp_path / f"{number}.gz").open("wb") as file:
            file.truncate(100 << 20)
    estimate = orcplan.json("plan", tmp_path, "--stored-as", "textfile", "--rewrite", "file=600M")
    assert (estimate["files"], estimate["physical_splits"]) == (2, 2)
