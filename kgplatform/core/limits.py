"""How much is taken from a file or a caller. docs/limits.md states each figure."""

from kgplatform.core.errors import LimitError

MB = 2**20

FILE_BYTES = 1_024 * MB
TEXT_DOCUMENT_BYTES = 32 * MB
# Real tables and documents pack to between a third and a fiftieth of their size.
PACKING_RATIO = 100
ANY_RATIO_BYTES = 16 * MB
PDF_MEMORY_BYTES = 256 * MB
PDF_MEMORY_RATIO = 4
CELL_CHARACTERS = 4_000_000
COLUMNS = 5_000
NESTING = 100
NAME_CHARACTERS = 1_000
QUESTION_CHARACTERS = 2_000


def require_short(question: str) -> None:
    if len(question) > QUESTION_CHARACTERS:
        raise LimitError(
            f"The text has {len(question):,} characters, and the limit is "
            f"{QUESTION_CHARACTERS:,}. Shorten it."
        )
