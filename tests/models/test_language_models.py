import pytest

from kgplatform import KgError
from kgplatform.core.settings import Settings
from kgplatform.models.model import Model
from kgplatform.models.session import Session
from tests.scripted import KEY, Say

both = pytest.mark.parametrize("model", ["anthropic", "openai"], indirect=True)
NUMBER = {"n": {"type": "integer"}}


@pytest.fixture
def session(model, tmp_path):
    def new(sample=0):
        settings = Settings.from_environment().overridden(tmp_path, None, None)
        return Session(Model(settings.model.name, settings), sample=sample)

    return new


@both
def test_tokens_and_cost_come_from_the_real_usage(model, session):
    model.says("hello")
    talk = session()
    assert talk.text("be brief", "hi") == "hello"
    assert (talk.meter.input_tokens, talk.meter.output_tokens) == (100, 10)
    if model.provider == "anthropic":
        assert talk.meter.cost_usd == pytest.approx((60 * 3 + 40 * 0.3 + 10 * 15) / 1e6)
        assert model.requests[0]["system"][0]["cache_control"] == {"type": "ephemeral"}
    else:
        assert talk.meter.cost_usd is None
    assert not model.requests[0].get("stream")


@both
def test_rate_limits_and_overload_are_retried(model, session):
    model.says(429, 429, 429, 529, "at last")
    assert session().text("s", "p") == "at last"


@both
@pytest.mark.parametrize(
    ("status", "advice"), [(529, "answered 529"), (401, "API key"), (404, "KG_MODEL")]
)
def test_a_lasting_error_is_explained_without_the_key(model, session, status, advice):
    model.says(status)
    with pytest.raises(KgError, match=advice) as caught:
        session().text("s", "p")
    assert KEY not in str(caught.value)
    assert caught.value.__cause__ is None


@pytest.mark.parametrize(
    ("model", "stop", "message"),
    [
        ("anthropic", "refusal", "refused"),
        ("anthropic", "max_tokens", "cut off"),
        ("anthropic", "model_context_window_exceeded", "context window"),
        ("anthropic", "pause_turn", "paused"),
        ("openai", "refusal", "refused"),
        ("openai", "max_tokens", "cut off"),
    ],
    indirect=["model"],
)
def test_each_bad_stop_is_an_error(model, session, stop, message):
    model.says(Say("half", stop))
    with pytest.raises(KgError, match=message):
        session().text("s", "p")


def test_a_paused_turn_goes_on(model, session):
    model.says(Say("one ", "pause_turn"), "two")
    assert session().text("s", "p") == "one two"


@both
@pytest.mark.parametrize(
    "bad",
    [Say('{"n": ', "max_tokens"), Say("{}", "schema_enforcement_failed"), {"n": "x"}, "prose"],
)
def test_unusable_json_gets_one_more_try(model, session, bad):
    model.says(bad, 'Here:\n```json\n{"n": 3}\n```')
    assert session().structured("s", "p", NUMBER) == {"n": 3}
    assert "json_schema" in model.heard(0)
    model.says(bad)
    with pytest.raises(KgError, match="not the JSON asked for"):
        session().structured("s", "p", NUMBER)
    assert len(model.requests) == 2


@both
def test_replies_are_cached_by_request_and_sample(model, session, monkeypatch, tmp_path):
    monkeypatch.delenv("KG_MODEL_CACHE")
    model.says("first", "second", "third")
    replies = [session().text("s", "p"), session().text("s", "p"), session(1).text("s", "p")]
    assert replies == ["first", "first", "second"]
    for file in tmp_path.rglob("*.json"):
        assert KEY not in file.read_text()
        file.write_text("{damaged")
    assert session().text("s", "p") == "third"


def test_a_timeout_is_not_retried(model, session, monkeypatch):
    monkeypatch.setenv("KG_MODEL_TIMEOUT", "0.05")
    model.says(Say("late", delay=0.5))
    with pytest.raises(KgError, match="KG_MODEL_TIMEOUT"):
        session().text("s", "p")
    assert len(model.requests) <= 1


@pytest.mark.parametrize(
    "command",
    [
        ["bench", "--retriever", "cot-agent"],
        ["bench", "--generate"],
        ["ask", "q", "--retriever", "none"],
    ],
)
def test_with_no_model_set_nothing_is_called_or_started(kg, model, monkeypatch, tmp_path, command):
    monkeypatch.delenv("KG_MODEL")
    monkeypatch.setenv("KG_HOME", str(tmp_path / "unused"))
    message = kg(*command, code=1).stderr
    assert all(
        part in message
        for part in ("--model local", "KG_MODEL=anthropic:", "KG_MODEL=openai:", "--retriever ckg")
    )
    assert (model.requests, (tmp_path / "unused").exists()) == ([], False)


def test_a_question_for_the_planner_needs_no_key(model, ask, course, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    assert ask("What are the prerequisites for Limit?", course).status == "answered"
    with pytest.raises(KgError, match="ANTHROPIC_API_KEY"):
        ask("What are the prerequisites for Limit?", course, "text2cypher")
