"""Schemathesis makes requests from the specification, valid and not, and checks the replies."""

import pytest
import schemathesis
from hypothesis import HealthCheck, settings

from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


@pytest.fixture(scope="module")
def specification(http):
    return schemathesis.openapi.from_url(f"{http.base_url}openapi.json")


api = schemathesis.pytest.from_fixture("specification")


@api.parametrize()
@settings(max_examples=25, suppress_health_check=list(HealthCheck))
def test_no_request_is_a_server_error(case):
    case.call_and_validate(checks=CHECKS, timeout=120)
    # A made-up domain is refused at the door, so each request goes to a real one as well.
    part = case.query if case.method == "GET" else case.body
    if isinstance(part, dict) and part:
        part["domain"] = "course"
        case.call_and_validate(checks=CHECKS, timeout=120)
