"""A database and a backup from each release, which every later release must open.

`python -m tests.released.make` writes the present release's folder. Earlier folders are never rewritten.
"""

from pathlib import Path

FOLDER = Path(__file__).parent
DATABASE, BACKUP, FIGURES = "parlor.sqlite3.xz", "backup.sqlite3.xz", "figures.json.xz"
