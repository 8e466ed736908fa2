"""Each provider's documented replies and errors, played to the real SDKs."""

import json

import pytest

from kgplatform.core.errors import ModelError, ModelSetupError
from kgplatform.core.settings import Settings
from kgplatform.models.chat import Tool, ToolResult
from kgplatform.models.model import Model
from kgplatform.models.openai_backend import is_openai
from kgplatform.models.session import Session, object_of
from tests.scripted import Raw, call, refusal

both = pytest.mark.parametrize("model", ["anthropic", "openai"], indirect=True)
compatible = pytest.mark.parametrize("model", ["openai"], indirect=True)

FIELDS = {"label": {"enum": ["Film", "Person"]}, "k": {"type": "integer", "maximum": 9}}
SCHEMA = {"type": "object", "properties": FIELDS, "required": ["label"]}
FIND = Tool("find", "Find nodes.", SCHEMA)
NO_CREDIT = refusal(400, "Your credit balance is too low to access the Anthropic API.")
NO_QUOTA = refusal(429, "You exceeded your current quota.", code="insufficient_quota")


@pytest.fixture
def session(model):
    def new():
        settings = Settings.from_environment()
        return Session(Model(settings.model.name, settings))

    return new


def response(*output, **fields):
    details = {"cached_tokens": 0, "cache_write_tokens": 80}
    usage = {"input_tokens": 100, "output_tokens": 500, "input_tokens_details": details}
    return Raw(200, {"status": "completed", "output": list(output), "usage": usage, **fields})


def message(**part):
    return {"type": "message", "role": "assistant", "content": [part]}


def completion(text, refusal=None, **usage):
    choice = {"message": {"content": text, "refusal": refusal}, "finish_reason": "stop"}
    return Raw(200, {"choices": [choice], "usage": usage})


@compatible
def test_a_reasoning_model_gets_strict_tools_and_its_reasoning_back(model, session, monkeypatch):
    monkeypatch.setenv("KG_MODEL_PRICE", "1,2")
    monkeypatch.setenv("KG_MODEL_EFFORT", "low")
    thought = {"type": "reasoning", "id": "rs", "summary": [], "encrypted_content": "sealed"}
    arguments = '{"label": "Film", "k": null}'
    made = {"type": "function_call", "call_id": "c", "name": "find", "arguments": arguments}
    model.says(refusal(400, "To use function tools, use /v1/responses."), response(thought, made))
    talk = session()
    reply = talk.send("s", ["q"], tools=[FIND])
    assert json.loads(reply.calls[0].arguments) == {"label": "Film"}
    assert talk.meter.cost_usd == pytest.approx((20 + 80 * 1.25 + 500 * 2) / 1e6)
    talk.send("s", ["q", reply, [ToolResult("c", "3 films")]], tools=[FIND])
    _, first, second = model.requests
    assert (first["store"], first["reasoning"]) == (False, {"effort": "low"})
    assert first["tools"][0]["strict"]
    assert first["tools"][0]["parameters"]["required"] == ["label", "k"]
    result = {"type": "function_call_output", "call_id": "c", "output": "3 films"}
    assert second["input"][1:] == [thought, made, result]


@compatible
def test_openai_itself_is_asked_through_responses(model, session, monkeypatch):
    assert is_openai("api.openai.com")
    assert is_openai("eu.api.openai.com")
    assert not is_openai("localhost")
    monkeypatch.setattr("kgplatform.models.openai_backend.is_openai", lambda _: True)
    model.says(response(message(type="output_text", text='{"label": "Film", "k": null}')))
    assert session().constrained("s", ["q"], SCHEMA) == {"label": "Film"}
    assert model.requests[0]["text"]["format"]["strict"]
    model.says(response(status="incomplete", incomplete_details={"reason": "max_output_tokens"}))
    with pytest.raises(ModelError, match="cut off"):
        session().text("s", "q")
    model.says(response(message(type="refusal", refusal="It is unsafe.")))
    with pytest.raises(ModelError, match="It is unsafe"):
        session().text("s", "q")


@both
def test_a_reply_is_held_to_the_whole_schema(model, session):
    schema = object_of({"step": {"anyOf": [{"type": "null"}, SCHEMA]}})
    model.says({"step": {"label": "Film", "k": 10}}, {"step": {"label": "FILM", "k": 2}})
    assert session().constrained("s", ["q"], schema) == {"step": {"label": "Film", "k": 2}}
    assert ('"maximum"' in model.heard(0)) == (model.provider == "openai")


def test_anthropics_tools_are_strict_within_its_limits(model, session):
    many = {"type": "object", "properties": {f"p{n}": {"type": "string"} for n in range(24)}}
    model.says(call("find", label="film"))
    reply = session().send("s", ["q"], tools=[FIND, Tool("wide", "Too many options.", many)])
    assert json.loads(reply.calls[0].arguments) == {"label": "Film"}
    assert [tool.get("strict") for tool in model.requests[0]["tools"]] == [True, None]
    model.says(refusal(400, "Schema is too complex for compilation."), call("find", label="Film"))
    assert session().send("s", ["q"], tools=[FIND]).calls
    assert "strict" not in model.requests[1]["tools"][0]


@both
def test_the_cap_leaves_room_to_think_unless_the_model_has_none(model, session, monkeypatch):
    monkeypatch.setenv("KG_MODEL_EFFORT", "High")
    model.says(refusal(400, "max_tokens is too large for this model"), "ok")
    assert session().text("s", "q") == "ok"
    assert [request["max_tokens"] for request in model.requests] == [16_000, 4_096]
    assert 'effort": "high"' in model.heard()


@compatible
def test_thinking_that_is_only_in_the_total_is_counted(model, session):
    model.says(completion("ok", prompt_tokens=10, completion_tokens=1, total_tokens=311))
    assert session().send("s", ["q"]).output_tokens == 301


@both
def test_a_refusal_shows_its_reason(model, session):
    details = {"type": "refusal", "explanation": "It is unsafe."}
    usage = {"input_tokens": 1, "output_tokens": 0}
    body = {"content": [], "stop_reason": "refusal", "stop_details": details, "usage": usage}
    model.says(Raw(200, body) if model.provider == "anthropic" else completion("", "It is unsafe."))
    with pytest.raises(ModelError, match="It is unsafe"):
        session().text("s", "q")


@both
@pytest.mark.parametrize(
    ("reply", "error", "words"),
    [
        (NO_CREDIT, ModelSetupError, "no credit"),
        (NO_QUOTA, ModelSetupError, "no credit or quota"),
        (refusal(400, "Unknown parameter: 'effort'."), ModelSetupError, "Unknown parameter"),
        (refusal(400, "prompt is too long: 210000 tokens"), ModelError, "does not fit"),
        (
            refusal(400, "Flagged.", type="invalid_request_error", code="invalid_prompt"),
            ModelError,
            "Flagged",
        ),
    ],
)
def test_only_an_error_that_would_recur_stops_a_run(model, session, reply, error, words):
    model.says(reply)
    with pytest.raises(error, match=words):
        session().text("s", "q")
    assert len(model.requests) == 1


def test_a_run_without_credit_stops_and_resumes(model, kg, course):
    model.says("Limit", NO_CREDIT)
    stopped = kg("bench", "-d", course, "--retriever", "none", "--limit", 3, code=1).stderr
    assert "credit balance is too low" in stopped
    assert "kg bench --resume" in stopped
    model.says("Limit")
    scores = kg("bench", "--resume", "--json").json["retrievers"]["none"]
    assert (scores["questions"], scores["failed"], len(model.requests)) == (3, 0, 2)


@compatible
@pytest.mark.parametrize(
    ("window", "words", "counted", "is_cut"),
    [
        (4_096, 4_200, 4_000, True),
        (4_096, 1_500, 1_510, False),
        (32_768, 6_000, 300, False),
        (None, 6_000, 2_500, True),
        (None, 3_000, 4_096, True),
        (None, 3_000, 3_010, False),
        (None, 6_000, 6_010, False),
    ],
)
def test_a_prompt_cut_in_silence_gives_no_answer(model, session, window, words, counted, is_cut):
    model.loaded = window and [{"name": "own:latest", "context_length": window}]
    model.says(completion("an answer", prompt_tokens=counted, completion_tokens=2))
    if is_cut:
        with pytest.raises(ModelSetupError, match="OLLAMA_CONTEXT_LENGTH=16384"):
            session().text("s", "word " * words)
    else:
        assert session().text("s", "word " * words) == "an answer"
