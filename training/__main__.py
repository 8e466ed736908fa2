"""Rebuilds the reader's model. training/README.md says what this needs."""

import argparse
import json
import logging
import shutil
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

from benchmarks.wording import Graphs
from kgplatform import KnowledgeBase
from kgplatform.language.reader.network import MODEL, Network
from training import calibration, export
from training.batches import Arrays, collated
from training.corpus import known_words
from training.examples import people
from training.fitting import Model, fit, score
from training.model import WIDTH
from training.naming import fit_names
from training.packing import Packed, pack, unpack

log = logging.getLogger("training")

_PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_SEED = 0
_VARIANTS = 4
_EPOCHS = 12
_FOCUSED_RATE = 0.35  # A short run at the full rate would unsettle what the model knows.
# On unseen databases the trained model is too sure of itself. This softens its scores.
_TEMPERATURE = 2.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with people/, ckg/ and hetionet/")
    parser.add_argument("work", type=Path, help="a folder for a Neo4j and the packed examples")
    parser.add_argument("--start-from", type=Path, help="a model's folder, to train that further")
    parser.add_argument("--epochs", type=int, default=_EPOCHS, help="with 0, it only calibrates")
    parser.add_argument("--focus", nargs="+", default=[], help="sources to teach in a short run")
    arguments = parser.parse_args()
    data, work, model = arguments.data, arguments.work, arguments.work / "model"
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)
    logging.getLogger("neo4j").setLevel(logging.ERROR)
    shutil.copytree(arguments.start_from or MODEL, model, dirs_exist_ok=True)
    with KnowledgeBase(work / "home") as kb:
        try:
            _load_graphs(kb, data, work)
            if arguments.epochs:
                _train(data, work, model, arguments.start_from, arguments.epochs, arguments.focus)
            fit_names(data)
            _calibrate(kb, data, work, model)
        finally:
            kb.server.stop()
    shutil.copytree(model, MODEL, dirs_exist_ok=True)


def _load_graphs(kb: KnowledgeBase, data: Path, work: Path) -> None:
    courses = (path.name for path in (data / "ckg" / "domains").iterdir())
    databases = {line["domain"] for line in people(data, "spider")}
    graphs = Graphs(kb, data, work)
    for name in sorted({*courses, *databases, "hetionet", "pole"}):
        graphs.load(name)


def _train(
    data: Path, work: Path, out: Path, start_from: Path | None, epochs: int, focus: list[str]
) -> None:
    fetch = partial(hf_hub_download, _PRETRAINED, revision=_REVISION)
    weights = load_file(fetch("model.safetensors"))
    pieces = Path(fetch("vocab.txt")).read_text(encoding="utf-8").split("\n")[:-1]
    vectors = weights["embeddings.word_embeddings.weight"].numpy()
    export.write_lexicon(out, known_words(data, set(pieces)), pieces, vectors)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        pack_one = partial(pack, data=data, work=work, model=out, focus=focus)
        paths = list(pool.map(pack_one, range(min(epochs, _VARIANTS))))
    known = Network(start_from).settings["tags"] if start_from else [""]
    tags = {tag: number for number, tag in enumerate(known)}
    variants = [unpack(path, tags) for path in paths]
    torch.manual_seed(_SEED)
    model, lessons = Model(weights, len(tags)), [_epoch(variants, n) for n in range(epochs)]
    if start_from:
        export.read_networks(start_from, model.encoder, model.decoder)
    held_out = {source: group for (source, is_held), group in variants[0].items() if is_held}
    peak = _FOCUSED_RATE if focus else 1.0
    for number, loss in enumerate(fit(model, lessons, Random(_SEED), peak), 1):
        scores = ", ".join(f"{source} {score(model, each)}" for source, each in held_out.items())
        log.info("Epoch %d: loss %.2f. Held out: %s", number, loss, scores)
    sample = collated(lessons[0][:1])
    export.write_networks(out, model.encoder, model.decoder, sample)
    _update_settings(out, {"width": WIDTH, "temperature": _TEMPERATURE, "tags": list(tags)})


def _calibrate(kb: KnowledgeBase, data: Path, work: Path, model: Path) -> None:
    _update_settings(model, calibration.word_lists(data))
    cases = list(calibration.cases(kb, data))
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        judge = partial(calibration.judged, work / "home", model)
        results = [each for half in pool.map(judge, (cases[::2], cases[1::2])) for each in half]
    _update_settings(model, calibration.acceptance(results))


def _epoch(variants: list[Packed], number: int) -> list[Arrays]:
    """Every other variant has people's questions roughened, so their own wording joins it."""
    variant = variants[number % len(variants)]
    examples = [each for (_, is_held), group in variant.items() if not is_held for each in group]
    return examples + (variants[0]["spider", False] + variants[0]["pole", False]) * (number % 2)


def _update_settings(folder: Path, changes: Mapping[str, object]) -> None:
    path = folder / "settings.json"
    settings = json.loads(path.read_text(encoding="utf-8")) | changes
    path.write_text(json.dumps(settings) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
