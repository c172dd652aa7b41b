"""The HTML report, used as a reader would, against the JSON of the same snapshots."""

import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest
from support.nights import AWKWARD_NAMES, Night

MIB = 1 << 20
DAY_MS = 86_400_000
FIRST_NIGHT_MS = 1_706_666_400_000  # 2024-01-31 02:00 UTC


def number(text):
    return int(text.replace(",", "").replace("≈", "").replace("−", "-"))


def write_page(orcplan, *snapshots, options=(), status=0):
    path = snapshots[-1].with_suffix(".html")
    orcplan("report", *snapshots, "--format", "html", "--output", path, *options, status=status)
    return path


@pytest.fixture(scope="module")
def week(orcplan, generator, tmp_path_factory):
    """Seven nights on which tables grow. On the last, one is flooded, one goes, and the queue is emptier."""
    shape = "--databases 5 --tables 75 --partitions 6 --files 6000 --vary --columns 8 --seed 3"
    night = Night(orcplan, generator, tmp_path_factory.mktemp("week"), shape)
    snapshots = []
    for day in range(7):
        for table in ("demo.db/events", "sales.db/orders", "web.db/clicks"):
            night.add_files(f"{table}/dt=2024-02-0{day + 1}", [300 * MIB] * (25 + 4 * day))
        if day == 6:
            night.add_files("sales.db/payments/dt=2024-02-07", [6 * MIB] * 900)
            shutil.rmtree(night.root / "staging.db/searches")
        snapshots.append(
            night.scan("--slots", 90 if day == 6 else 80, "--set", "hive.exec.orc.split.strategy=ETL")
        )
        with closing(sqlite3.connect(snapshots[-1])) as database, database:
            moment = FIRST_NIGHT_MS + (day + 1) * DAY_MS
            database.execute("UPDATE scan SET started_ms = ?, source = '/warehouse'", (moment,))
    report = orcplan.json("report", *snapshots)
    return SimpleNamespace(
        page=write_page(orcplan, *snapshots),
        report=report,
        tables={table["name"]: table for table in report["tables"]},
        diff=orcplan.json("diff", *snapshots[-2:]),
    )


def test_totals_and_trend(page, week):
    page.open(week.page)
    labels, values = page.texts("#totals dt"), page.texts("#totals dt + dd")
    totals = dict(zip(labels, values))
    assert number(totals["Mappers"]) == sum(table["mappers"] for table in week.tables.values())
    assert number(totals["Files"]) == sum(table["files"] for table in week.tables.values())
    assert number(totals["Partitions"]) == sum(len(table["partitions"]) for table in week.tables.values())
    for label in ("Mappers", "Files"):
        page.click("#trend button", label)
        shown = [number(text.split(": ")[1]) for text in page.texts("#trend circle title")]
        assert shown == [point[label.lower()] for point in week.report["trend"]]
    bars = [number(text.split(": ")[1].split()[0]) for text in page.texts("#sizes g title")]
    assert sum(bars) == number(totals["Files"])


def test_treemap_tiles_follow_mappers_and_do_not_overlap(page, week):
    page.open(week.page)
    tiles = page.run(
        "return [...document.querySelectorAll('a.tile')].map(e => [e.title, e.getBoundingClientRect()])"
    )
    boxes = {title.split("\n")[0]: box for title, box in tiles}
    assert len(boxes) > 40
    scales = [box["width"] * box["height"] / week.tables[name]["mappers"] for name, box in boxes.items()]
    assert max(scales) < 1.25 * min(scales)
    for a in boxes.values():
        for b in boxes.values():
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
            assert a is b or min(across, down) < 0.1
    page.find("a.tile").click()
    assert page.find("dialog[open] h2").text == next(iter(boxes))


def test_treemap_zooms_into_a_database_and_back(page, week):
    def drawn():
        return {
            title.split(".")[0]
            for title in page.run("return [...document.querySelectorAll('a.tile')].map(e => e.title)")
        }

    page.open(week.page)
    name = page.find(".database").text.split()[0]
    page.find(".database").click()
    assert drawn() == {name}
    page.find("#unzoom").click()
    assert len(drawn()) == 5


def test_tables_sort_search_and_open_into_partitions(page, week):
    page.open(week.page)
    mappers = sorted((table["mappers"] for table in week.tables.values()), reverse=True)
    assert [number(text) for text in page.column("#tables", "Mappers")] == mappers[:25]
    page.click("#tables button", "Show more")
    page.click("#tables th button", "Files")
    page.click("#tables th button", "Files")
    assert [number(text) for text in page.column("#tables", "Files")] == sorted(
        t["files"] for t in week.tables.values()
    )

    page.find("#tables input").send_keys("PAY sales")
    assert page.column("#tables", "Table") == ["sales.payments"]
    page.find("#tables a").click()
    page.find("dialog[open]")
    table = week.tables["sales.payments"]
    names = [text.split(" · ")[0] for text in page.column("dialog", "Partition")]
    shown = dict(zip(names, map(number, page.column("dialog", "Mappers"))))
    assert shown == {partition["name"]: partition["mappers"] for partition in table["partitions"]}
    assert table["reasons"][0]["message"] in page.texts("dialog li")
    page.photograph("table", 1100)

    page.open(page.driver.current_url)
    assert page.find("dialog[open] h2").text == "sales.payments"
    page.click("dialog button", "Close")
    page.find("dialog:not([open])")


def test_changes_and_offenders(page, week):
    page.open(week.page)
    page.click("#changes button", "Show more")
    changed = [table for table in week.diff["tables"] if table["status"] != "unchanged"]
    assert page.column("#changes", "Table") == [table["name"] for table in changed]
    for table, why in zip(changed, page.column("#changes", "Why")):
        assert all(cause["message"] in why for cause in table["causes"])
    assert {"data", "slots"} == {cause["cause"] for cause in week.diff["causes"]}

    offenders = {offender["name"]: offender for offender in week.report["offenders"]}
    for section, flag in (("#small", "has_small_files"), ("#skew", "has_skew")):
        rows = list(zip(*(page.column(section, title) for title in ("Table", "Mappers", "Mappers after"))))
        assert len(rows) == min(6, sum(offender[flag] for offender in offenders.values())) > 0
        for name, *texts in rows:
            before, after = map(number, texts)
            assert (before, after) == (week.tables[name]["mappers"], offenders[name]["compacted"]["mappers"])


@pytest.mark.parametrize(
    ("name", "width", "scheme"), [("light", 1280, "light"), ("dark", 1280, "dark"), ("phone", 390, "light")]
)
def test_fits_the_screen(page, week, name, width, scheme):
    page.open(week.page, width=width, scheme=scheme)
    assert page.run("return document.documentElement.scrollWidth") == width
    page.photograph(name)
    page.photograph(f"{name}-top", 1210)


def test_names_problems_and_gates_stay_text(page, orcplan, generator, tmp_path):
    night = Night(orcplan, generator, tmp_path, "--files 2")
    before = night.scan()
    for name in AWKWARD_NAMES:
        night.add_files(f"odd.db/{name}/part={name}", [MIB] * 12)
    (night.events / AWKWARD_NAMES[0]).write_bytes(b"ORC, but cut short")
    page.open(write_page(orcplan, before, night.scan(status=3), options=("--max-mappers", 0), status=4))
    assert page.texts("#alerts summary") == [
        f"{len(AWKWARD_NAMES) + 1} gates exceeded",
        "1 problem during the scan",
    ]
    assert "Hive fails" in "".join(page.column("#tables", "Mappers"))
    for name in AWKWARD_NAMES:
        page.click("#tables a", f"odd.{name}")
        page.find("dialog[open]")
        assert page.texts("dialog h2") == [f"odd.{name}"]
        assert f"part={name}" in page.column("dialog", "Partition")[0]
        page.click("dialog button", "Close")
        page.find("dialog:not([open])")
    assert page.run("return [document.images.length, document.scripts.length]") == [0, 2]


def test_a_warehouse_with_nothing_in_it(page, orcplan, tmp_path):
    (tmp_path / "warehouse/new.db/empty").mkdir(parents=True)
    orcplan("scan", tmp_path / "warehouse", "--output", tmp_path / "empty.db")
    page.open(write_page(orcplan, tmp_path / "empty.db"))
    assert page.column("#tables", "Mappers") == ["0"]
    page.find("#tables a").click()
    page.find("dialog[open]")
    assert not any(
        word in page.run("return document.body.innerText") for word in ("NaN", "undefined", "null")
    )


def test_a_large_warehouse_builds_few_elements(page, orcplan, generator, tmp_path):
    """The elements, which are what makes a page slow, follow the screen and not the warehouse."""
    shape = "--databases 40 --tables 10000 --partitions 20 --files 200000 --distinct 1 --columns 3"
    night = Night(orcplan, generator, tmp_path, f"{shape} --vary --hosts 0")
    path = write_page(orcplan, night.scan())
    page.open(path)
    assert page.texts("#totals dt + dd")[1:3] == ["10,000", "200,000"]
    assert page.run("return document.querySelectorAll('*').length") < 5000
    loaded_ms = page.run("return performance.getEntriesByType('navigation')[0].loadEventEnd")
    print(f"The large page: {path.stat().st_size / MIB:.1f} MiB, loaded in {loaded_ms:.0f} ms")
    page.photograph("large")
    page.find("#tables input").send_keys("logistics_5.orders_17")
    page.click("#tables a", "logistics_5.orders_17")
    page.find("dialog[open]")
    assert len(page.column("dialog", "Partition")) == 20
    shutil.rmtree(night.root)
