import pytest

from kgplatform.core.errors import QueryError


def test_a_value_that_python_cannot_hold_is_not_taken_for_a_lost_server(kb):
    with pytest.raises(QueryError, match="beyond what Python can hold"):
        kb.cypher("RETURN date({year: 99999})")


def test_a_query_that_speaks_of_a_breakdown_is_not_one(kb):
    before = kb.server.start()
    with pytest.raises(QueryError):
        kb.cypher("RETURN date($text)", {"text": "No space left on device"})
    assert kb.server.status() == before
