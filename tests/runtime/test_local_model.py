"""The real converter and the real llama.cpp, on a tiny model with random weights.

Its replies are noise, so whatever is valid in them is the grammar's doing.
"""

import hashlib
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import httpx
import jsonschema
import numpy as np
import pytest
from tokenizers.pre_tokenizers import ByteLevel

from kgplatform.core.errors import ModelError, ModelSetupError
from kgplatform.core.settings import Settings
from kgplatform.models.chat import Tool, ToolResult
from kgplatform.models.model import Model
from kgplatform.models.session import Session, object_of
from kgplatform.retrievers.agents import calls
from kgplatform.retrievers.agents.tool_agents import COT_TOOLS
from kgplatform.retrievers.agents.workspace import Workspace
from kgplatform.retrievers.context import Context, Options
from kgplatform.runtime import processes
from kgplatform.runtime.llama import weights
from kgplatform.runtime.llama.server import ModelServer, running_servers, stop_servers

pytest.importorskip("xllamacpp", reason="needs the 'local' extra")

SHARD = "model.safetensors"
WIDTH = 64
COLOUR = {"colour": {"enum": ["red", "green"]}}


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """The files of a one-layer SmolLM3, as they would be on the hub."""
    folder = tmp_path_factory.mktemp("published")
    vocab = {text: n for n, text in enumerate([*sorted(ByteLevel.alphabet()), "ab"])}
    added = [
        {"id": len(vocab) + n, "content": text, "special": True}
        for n, text in enumerate(["<|im_start|>", "<|im_end|>"])
    ]
    size = len(vocab) + len(added)
    config = dict.fromkeys(["hidden_size", "intermediate_size"], WIDTH) | {
        "num_hidden_layers": 1,
        "num_attention_heads": 1,
        "num_key_value_heads": 1,
        "vocab_size": size,
        "bos_token_id": size - 2,
        "eos_token_id": size - 1,
        "max_position_embeddings": 8192,
        "rms_norm_eps": 1e-6,
        "rope_theta": 1e4,
    }
    matrices = [f"self_attn.{x}" for x in "qkvo"] + ["mlp.gate", "mlp.up", "mlp.down"]
    shapes = {"embed_tokens": (size, WIDTH), "norm": (WIDTH,)}
    shapes |= {f"layers.0.{name}_proj": (WIDTH, WIDTH) for name in matrices}
    shapes |= {f"layers.0.{name}_layernorm": (WIDTH,) for name in ("input", "post_attention")}
    header, data, random = {}, b"", np.random.default_rng(0)
    for name, shape in shapes.items():
        place = [len(data), len(data) + 2 * int(np.prod(shape))]
        header[f"model.{name}.weight"] = {"dtype": "BF16", "shape": shape, "data_offsets": place}
        bits = random.standard_normal(shape, np.float32).view(np.uint32) >> 16
        if name == "embed_tokens":  # Stray bytes in a string are not UTF-8, and fail the reply.
            bits[[n for text, n in vocab.items() if "~" < text < "\u0100" or text > "\u0120"]] = 0
        data += bits.astype("<u2").tobytes()
    text = json.dumps(header).encode()
    (folder / SHARD).write_bytes(len(text).to_bytes(8, "little") + text + data)
    (folder / "config.json").write_text(json.dumps(config))
    tokenizer = {"model": {"vocab": vocab, "merges": [["a", "b"]]}, "added_tokens": added}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder


@pytest.fixture
def hub(published, tmp_path, monkeypatch):
    """An empty home and cache, and a hub that has the tiny model in place of the built-in one."""
    hub = SimpleNamespace(files=shutil.copytree(published, tmp_path / "hub"), fetched=[])

    def download(repository, name, revision, local_dir):
        hub.fetched.append((name, revision))
        local_dir.mkdir(exist_ok=True)
        return shutil.copy(hub.files / name, local_dir)

    digest = hashlib.sha256((published / SHARD).read_bytes()).hexdigest()
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    monkeypatch.setattr(weights, "_SHARDS", {SHARD: digest})
    for name in ("_DOWNLOAD_BYTES", "_PREPARED_BYTES", "_WORKING_BYTES"):
        monkeypatch.setattr(weights, name, 1_000_000)
    variables = {"HOME": tmp_path / "home", "CACHE": tmp_path / "cache", "MODEL_CACHE": "off"}
    for name, value in variables.items():
        monkeypatch.setenv(f"KG_{name}", str(value))
    monkeypatch.setenv("KG_MODEL", "local")
    monkeypatch.delenv("NEO4J_URI", raising=False)
    hub.home = tmp_path / "home"
    yield hub
    stop_servers(hub.home)


def session(name="local"):
    return Session(Model(name, Settings.from_environment()))


def colour(name="local"):
    return session(name).structured("s", "q", COLOUR)["colour"]


def model_check(kg, code=0):
    rows = kg("doctor", "--json", code=code).json["checks"]
    return next(f"{row['status']}: {row['detail']}" for row in rows if row["check"] == "model")


def test_it_is_installed_once_shared_and_stopped(hub, kg):
    assert model_check(kg).startswith("warning: Not here yet")
    assert hub.fetched == []
    with ThreadPoolExecutor() as pool:
        assert set(pool.map(colour, ["local"] * 3)) <= {"red", "green"}
    installed = kg("model", "install", "--json").json
    assert (installed["model"], Path(installed["path"]).is_file()) == ("local", True)
    assert [revision for _, revision in hub.fetched] == [weights._REVISION] * 3
    assert not list(Path(installed["path"]).parent.rglob(SHARD))
    [process] = running_servers(hub.home)
    assert f"process {process.pid}" in model_check(kg)
    assert {each.laddr.ip for each in process.net_connections()} == {"127.0.0.1"}
    settings = Settings.from_environment()
    with ModelServer(weights.weights_named("local", settings.cache), settings).turn() as endpoint:
        without_key = httpx.post(f"{endpoint.url}/chat/completions", json={}, trust_env=False)
    assert without_key.status_code == 401
    assert "local model has stopped" in kg("server", "stop").stdout
    assert not processes.is_alive(process)


def test_any_gguf_file_makes_only_valid_calls_for_free(hub, kg):
    talk = session("local:" + kg("model", "install", "--json").json["path"])
    tools = [Tool("paint", "Paint it.", object_of(COLOUR))]
    first = talk.send("s", ["q"], tools=tools)
    second = talk.send("s", ["q", first, [ToolResult(first.calls[0].id, "done")]], tools=tools)
    assert [call.name for call in (*first.calls, *second.calls)] == ["paint", "paint"]
    assert json.loads(second.calls[0].arguments)["colour"] in ("red", "green")
    assert (talk.meter.cost_usd, talk.meter.input_tokens > 0) == (0, True)


def test_the_agents_tools_become_a_grammar(kb, films, hub, monkeypatch):
    monkeypatch.setenv("KG_MODEL_MAX_TOKENS", "2000")
    space = Workspace(Context(kb._catalog.open(films), Options(), None))
    tools = calls.describe(COT_TOOLS, space, ['say "é" \\'])
    replies = [session().for_try(number).send("s", ["q"], tools=tools) for number in range(6)]
    for [call] in (reply.calls for reply in replies):
        schema = next(tool.parameters for tool in tools if tool.name == call.name)
        jsonschema.validate(json.loads(call.arguments), schema)
    assert max(len(reply.text) for reply in replies) <= 140
    assert len({repr(reply) for reply in replies}) > 1


def test_a_prompt_that_does_not_fit_fails_until_the_context_is_raised(hub, monkeypatch):
    monkeypatch.setenv("KG_MODEL_CONTEXT", "256")
    with pytest.raises(ModelError, match=r"256 tokens\. Raise KG_MODEL_CONTEXT"):
        session().structured("s", "x" * 600, COLOUR)
    monkeypatch.setenv("KG_MODEL_CONTEXT", "2048")
    assert session().structured("s", "x" * 600, COLOUR)
    assert len(running_servers(hub.home)) == 1


def test_it_stops_when_idle_and_comes_back(hub):
    colour()
    [process] = running_servers(hub.home)
    os.utime(next(hub.home.glob("models/*/used")), (0, 0))
    processes.await_exit(process)
    assert running_servers(hub.home) == []
    assert colour() in ("red", "green")


def test_a_broken_download_is_not_kept(hub, kg, published):
    (hub.files / SHARD).unlink()
    assert "Could not download" in kg("model", "install", code=1).stderr
    (hub.files / SHARD).write_bytes(b"damaged")
    assert "arrived damaged" in kg("model", "install", code=1).stderr
    shutil.copy(published / SHARD, hub.files)
    assert "is ready" in kg("model", "install").stdout


def test_a_file_on_the_hub_is_fetched_once(hub, kg, monkeypatch):
    (hub.files / "m.gguf").write_bytes(b"GGUF")
    found = SimpleNamespace(size=4, etag=hashlib.sha256(b"GGUF").hexdigest(), commit_hash="abc")
    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", lambda _: found)
    for _ in range(2):
        path = kg("model", "install", "local:owner/repo/m.gguf", "--json").json["path"]
    assert (Path(path).read_bytes(), hub.fetched) == (b"GGUF", [("m.gguf", "abc")])


@pytest.mark.parametrize(
    ("probe", "words"), [("shutil.disk_usage", "KG_CACHE"), ("psutil.virtual_memory", "of memory")]
)
def test_too_little_room_is_said_before_any_download(hub, kg, monkeypatch, probe, words):
    monkeypatch.setattr(probe, lambda *_: SimpleNamespace(free=9, available=9, total=2**33))
    assert words in kg("model", "install", code=1).stderr
    assert words in model_check(kg, code=1)
    assert hub.fetched == []


@pytest.mark.parametrize(
    ("content", "words"),
    [(None, "There is no file"), (b"<html>", "not a GGUF file"), (b"GGUF\3", "could not load")],
)
def test_a_file_that_is_no_model_is_named(hub, tmp_path, content, words):
    if content:
        (tmp_path / "m.gguf").write_bytes(content)
    with pytest.raises(ModelSetupError, match=rf"(?s)(?=.*{words}).*m\.gguf"):
        colour(f"local:{tmp_path / 'm.gguf'}")
    assert running_servers(hub.home) == []


@pytest.mark.parametrize("reply", ["y", "n", ""])
def test_a_terminal_is_offered_the_model(hub, kg, kb, course, home, monkeypatch, reply):
    kb.server.start()
    monkeypatch.setenv("KG_HOME", str(home))
    monkeypatch.delenv("KG_MODEL")
    monkeypatch.setenv("KG_MODEL_MAX_TOKENS", "4")
    monkeypatch.setattr("kgplatform.cli.model._is_on_a_terminal", lambda: True)
    try:
        command = ("bench", "-d", course, "--retriever", "none", "--limit", 1)
        shown = kg(*command, stdin=f"{reply}\n", code=0 if reply == "y" else 1).stderr
    finally:
        started = stop_servers(home)
    assert "6.2 GB" in shown
    assert bool(hub.fetched) == bool(started) == (reply == "y")
    assert "KG_MODEL" not in os.environ


@pytest.mark.long
def test_the_built_in_model_is_converted_without_harm(home):
    cities = {"city": {"enum": ["Lyon", "Paris", "Rome"]}}
    try:
        reply = session().structured("Reply in JSON.", "What is the capital of France?", cities)
    finally:
        stop_servers(home)
    assert reply == {"city": "Paris"}
