"""Embedding papers with a neural encoder, resumably. Each text is embedded once per store."""

import os
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from uuid import uuid4
from zipfile import BadZipFile

import numpy as np

from limeade_core.errors import LimeadeError
from limeade_core.progress import Progress
from limeade_core.seeds import digest

DEFAULT = "minilm"
BUILT_IN = ("lsa", "vectors")  # made by the index itself, from TF-IDF or from what came with the papers
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MINILM_ONNX = "Xenova/all-MiniLM-L6-v2"
BATCH = 256  # the most that a kill can lose

Encode = Callable[[list[str]], np.ndarray]


def check(name: str) -> None:
    """Refuse an encoder that cannot be loaded."""
    if name not in BUILT_IN:
        load(name)


@cache
def load(name: str) -> Encode:
    try:
        if name == DEFAULT and not _has_gpu():
            return _int8_minilm()
        from sentence_transformers import SentenceTransformer

        model = SentenceTransformer(MINILM if name == DEFAULT else name)
    except Exception as error:  # the hub, its HTTP client and the loaders share no base class
        raise LimeadeError(
            f"Cannot load the encoder {name!r} ({type(error).__name__}). Check {'its name and ' * (name != DEFAULT)}"
            "the connection to huggingface.co. Or give `--encoder lsa`, which needs no download, or the folder of a "
            "downloaded model, to `limeade import`, `index` or `demo`."
        ) from error
    return lambda texts: model.encode(texts, show_progress_bar=False)


def embed(texts: list[str], name: str, folder: Path, progress: Progress) -> np.ndarray:
    """One row a text. `folder` keeps the rows by the text's digest."""
    folder = folder / f"{digest(name):016x}"
    folder.mkdir(parents=True, exist_ok=True)
    wanted = dict(zip(keys := [digest(text) for text in texts], texts, strict=True))
    known: dict[int, np.ndarray] = {}
    for file in folder.glob("*.npz"):
        try:
            with np.load(file) as saved:
                if not wanted.keys().isdisjoint(saved_keys := saved["keys"].tolist()):
                    known.update(zip(saved_keys, saved["vectors"], strict=True))
        except (BadZipFile, EOFError, ValueError):
            file.unlink()  # cut short by a kill; its texts are embedded again

    missing = [key for key in wanted if key not in known]
    for start in range(0, len(missing), BATCH):
        progress("Embedding papers", len(wanted) - len(missing) + start, len(wanted))
        batch = missing[start : start + BATCH]
        vectors = load(name)([wanted[key] for key in batch]).astype(np.float32)
        np.savez(folder / uuid4().hex, keys=np.array(batch, np.uint64), vectors=vectors)
        known.update(zip(batch, vectors, strict=True))
    progress("Embedding papers", len(wanted), len(wanted))
    return np.array([known[key] for key in keys])


def _has_gpu() -> bool:
    if not shutil.which("nvidia-smi"):  # spares most people the import
        return False
    import torch

    return torch.cuda.is_available()


def _int8_minilm() -> Encode:
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()
    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM_ONNX, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(MINILM_ONNX, "onnx/model_quantized.onnx"), options)

    # One text a call: there is no padding, and int8 scales do not depend on what else is in a batch.
    def encode(text: str) -> np.ndarray:
        ids = np.array([tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return session.run(None, inputs)[0][0].mean(axis=0)

    def encode_all(texts: list[str]) -> np.ndarray:
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            return np.array(list(threads.map(encode, texts)))

    return encode_all
