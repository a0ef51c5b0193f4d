"""Embeds with ONNX Runtime: reads a JSON list of passages on each line, and answers with the seconds and the vectors.

It tries each way of using the cores, and reports the fastest.
"""

import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Encoding, Tokenizer

# The default embedding model, exported to ONNX.
MODEL = "Xenova/all-MiniLM-L6-v2"
CORES = os.cpu_count() or 1
Vector = list[float]


def open_session(threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    return onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)


def embed_batch(session: onnxruntime.InferenceSession, batch: list[Encoding]) -> list[Vector]:
    ids = np.zeros((len(batch), max(map(len, batch))), dtype=np.int64)
    mask = np.zeros_like(ids)
    for row, sequence in enumerate(batch):
        ids[row, : len(sequence)] = sequence.ids
        mask[row, : len(sequence)] = 1
    states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)})[0]
    sums = np.einsum("btw,bt->bw", states, mask.astype(np.float32))
    return list((sums / np.linalg.norm(sums, axis=1, keepdims=True)).tolist())


def embed(
    session: onnxruntime.InferenceSession, workers: int, size: int, tokenizer: Tokenizer, passages: list[str]
) -> tuple[float, list[Vector]]:
    began = time.perf_counter()
    sequences = tokenizer.encode_batch(passages)
    order = sorted(range(len(passages)), key=lambda place: len(sequences[place]))
    batches = [[sequences[place] for place in order[at : at + size]] for at in range(0, len(order), size)]
    with ThreadPoolExecutor(workers) as pool:
        vectors = [vector for done in pool.map(lambda batch: embed_batch(session, batch), batches) for vector in done]
    return time.perf_counter() - began, [vector for _, vector in sorted(zip(order, vectors))]


def main() -> None:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    shared, single = open_session(CORES), open_session(1)
    ways = [(shared, 1, 8), (single, CORES, 1), (single, CORES, 8)]
    for line in sys.stdin:
        print(json.dumps(min(embed(*way, tokenizer, json.loads(line)) for way in ways)), flush=True)


if __name__ == "__main__":
    main()
