"""Copies in a release of the drawing library. Needs `npm`.

Usage: python scripts/vendor_cytoscape.py 3.35.1
"""

import hashlib
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

VENDOR = Path(__file__).parent.parent / "kgplatform" / "view" / "static" / "vendor"
FILES = {"package/dist/cytoscape.min.js": "cytoscape.min.js", "package/LICENSE": "LICENSE"}
NOTE = """\
Cytoscape.js {version}, unchanged from the npm package `cytoscape`, under the MIT licence beside it.
`scripts/vendor_cytoscape.py` writes this folder.

SHA-256: {digest}
"""


def main(version: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["npm", "pack", "--silent", f"cytoscape@{version}"], cwd=folder, check=True)
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as package:
            package.extractall(folder, map(package.getmember, FILES), filter="data")
        for member, name in FILES.items():
            (VENDOR / name).write_bytes(Path(folder, member).read_bytes())
    digest = hashlib.sha256((VENDOR / "cytoscape.min.js").read_bytes()).hexdigest()
    (VENDOR / "README.md").write_text(NOTE.format(version=version, digest=digest))


if __name__ == "__main__":
    main(sys.argv[1])
