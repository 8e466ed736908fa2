"""How much a client may ask for. HTTP and MCP share these."""

from typing import Annotated

from pydantic import Field

from kgplatform.core.limits import QUESTION_CHARACTERS
from kgplatform.view.drawing import MOST_NODES

BODY_BYTES = 2**20
QUERY_CHARACTERS = 50_000
MOST_ROWS = 10_000
MOST_HITS = 100
MOST_NAMES = 5_000
MOST_CENTRES = 50

Name = Annotated[str, Field(min_length=1, max_length=QUESTION_CHARACTERS)]
Question = Annotated[str, Field(min_length=1, max_length=QUESTION_CHARACTERS)]
Query = Annotated[str, Field(min_length=1, max_length=QUERY_CHARACTERS)]
Rows = Annotated[int, Field(ge=1, le=MOST_ROWS)]
Hits = Annotated[int, Field(ge=1, le=MOST_HITS)]
Names = Annotated[list[Name], Field(max_length=MOST_NAMES)]
Ids = Annotated[list[Name], Field(max_length=MOST_NODES)]
AnswerIds = Annotated[list[Name], Field(max_length=MOST_ROWS)]
Centres = Annotated[list[Name], Field(max_length=MOST_CENTRES)]
