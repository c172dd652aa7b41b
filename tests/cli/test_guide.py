"""Runs the manual's examples, and compares what they print with what it shows."""

import re

import pytest
from support.explain import fill_shop, join_plan
from support.manual import GUIDES, ROOT, edge_node, follow

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


@pytest.fixture(scope="module")
def cluster(generator, tmp_path_factory):
    with edge_node(generator, tmp_path_factory.mktemp("cluster")) as variables:
        yield variables


def compare(steps):
    """In what is shown, "..." stands for any text."""
    assert any(shown for _, shown, _ in steps)
    for command, shown, printed in steps:
        pattern = ".*".join(map(re.escape, re.split(r"\.\.\.\n?", shown)))
        assert not shown or re.fullmatch(pattern, printed, re.DOTALL), f"{command} printed\n{printed}"


@pytest.mark.parametrize("page", GUIDES)
def test_a_guide_shows_what_its_commands_print(orcplan, cluster, tmp_path, page):
    compare(follow(page, orcplan.path.parent, tmp_path, **cluster))


def test_the_page_on_query_shows_what_it_prints(orcplan, tmp_path):
    (tmp_path / "plan.txt").write_text(join_plan(fill_shop(tmp_path), prunes=True))
    compare(follow("docs/reference/queries.md", orcplan.path.parent, tmp_path))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {"", *(re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"
