"""Schemathesis makes requests from the specification, valid and not, and checks the replies."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from kgplatform.serve.routes import router

pytestmark = pytest.mark.system

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


@pytest.fixture(scope="module")
def specification(http):
    return schemathesis.openapi.from_url(f"{http.base_url}openapi.json")


@pytest.mark.parametrize("examples", [10, pytest.param(300, marks=pytest.mark.long)])
@pytest.mark.parametrize("mode", GenerationMode)
@pytest.mark.parametrize("path", [route.path for route in router.routes])
def test_no_request_is_a_server_error(specification, path, mode, examples):
    (operation,) = specification[path].values()
    if mode is GenerationMode.NEGATIVE and not (operation.body or operation.query):
        mode = GenerationMode.POSITIVE  # It takes nothing that could be wrong.

    @given(operation.as_strategy(generation_mode=mode))
    @settings(max_examples=examples, phases=[Phase.generate], suppress_health_check=[*HealthCheck])
    def send(case):
        case.call_and_validate(checks=CHECKS, timeout=120)
        # A made-up domain is refused at the door, so each request goes to a real one as well.
        part = case.query if case.method == "GET" else case.body
        if isinstance(part, dict) and part:
            part["domain"] = "course"
            case.call_and_validate(checks=CHECKS, timeout=120)

    send()
