"""Generated warehouses and their snapshots, for the tests of `report` and `diff`."""

from pathlib import Path

from support.orcfile import Stripe, write_orc

# Names that would do harm if they were not kept as text.
AWKWARD_NAMES = (
    "<img src=x onerror=alert(1)>",
    "<!--<script>",
    'quote" back\\slash',
    "two\nlines",
    "escape\x1b[31m",
    "it's 100% é",
)


class Night:
    """A generated warehouse. `options` are orcplan-gen's."""

    def __init__(self, orcplan, generator, directory, options):
        self.orcplan = orcplan
        self.directory = Path(directory)
        self.root = self.directory / "warehouse"
        self.events = self.root / "demo.db/events"
        self.scans = 0
        generator(directory, *options.split())

    @property
    def placement(self):
        files = {"--blocks": "fsck.txt", "--hosts": "hosts.txt", "--topology": "topology.txt"}
        return [part for option, name in files.items() for part in (option, self.directory / name)]

    def scan(self, *options, status=0):
        """Returns the path of a new snapshot."""
        self.scans += 1
        snapshot = self.directory / f"{self.scans}.db"
        self.orcplan("scan", self.root, "--output", snapshot, *options, status=status)
        return snapshot

    def add_files(self, directory, sizes):
        for number, size in enumerate(sizes):
            write_orc(
                self.root / directory / f"added_{number}", "struct<id:bigint>", [Stripe(size, rows=size // 8)]
            )
