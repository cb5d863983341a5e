"""A small made-up library, the command line, and a running server, for tests and benchmarks."""

import os
import socket
import subprocess
import sys
import time
from urllib.request import urlopen

import numpy as np
import pandas as pd

TOPICS = {
    "fairness": "group fairness, bias audit, discrimination, demographic parity, equity, hiring, lending",
    "robotics": "robot arm, grasping, locomotion, motion planning, tactile sensor, drone, agents",
    "language": "machine translation, parsing, dialogue, tokenizer, summarization, grammar, agents",
    "vision": "object detection, segmentation, camera, optical flow, pixel, depth map, attention",
    "security": "malware, encryption, side channel, fuzzing, firewall, phishing, password",
    "databases": "query planner, transaction, replication, column store, caching, schema, sharding",
}
TERMS = {topic: terms.split(", ") for topic, terms in TOPICS.items()}
EVERY_TERM = sorted({term for terms in TERMS.values() for term in terms})


def make_papers(per_topic=60):
    """Ids are like `fairness-7`. A paper has four terms of its topic and five of any."""
    rng = np.random.default_rng(0)
    rows = []
    for topic, terms in TERMS.items():
        for number in range(per_topic):
            a, b, c, d, e, f, g, h, i = rng.permutation([*rng.choice(terms, 4), *rng.choice(EVERY_TERM, 5)])
            rows.append(
                {
                    "paper_id": f"{topic}-{number}",
                    "title": f"On {a} and {b}, part {len(rows)}",
                    "abstract": f"We study {c} for {d}. It is about {e}, {f} and {g}. Both {h} and {i} are shown.",
                    "year": 2020 + number % 5,
                    "categories": [topic],
                }
            )
    return pd.DataFrame(rows)


def make_log(papers, feeds_per_topic=2):
    """Feeds are like `fairness-fan-0`: 15 likes of the topic, 30 dislikes of others, then three good thumbs."""
    rows = []
    for topic, terms in TERMS.items():
        own = papers.paper_id.str.startswith(topic)
        for number in range(feeds_per_topic):
            feed_id = f"{topic}-fan-{number}"
            seed = len(rows)
            rated = pd.concat(
                [papers[own].sample(15, random_state=seed), papers[~own].sample(30, random_state=seed)]
            )
            for paper_id in rated.paper_id.sample(frac=1, random_state=seed):
                rows.append((feed_id, paper_id, None, 1 if paper_id.startswith(topic) else -1))
            rows += [(feed_id, None, term, 1) for term in terms[number : number + 3]]
    return pd.DataFrame(rows, columns=["feed_id", "paper_id", "term", "label"])


def make_library(path, papers=None, log=None):
    from limeade_core import Library

    papers = make_papers() if papers is None else papers
    log = make_log(papers) if log is None else log
    library = Library.open(path)
    papers.to_parquet(path.parent / "papers.parquet")
    log.to_csv(path.parent / "log.csv", index=False)
    library.import_files(
        [path.parent / "papers.parquet", *[path.parent / "log.csv"] * (len(log) > 0)], encoder="lsa"
    )
    return library


def limeade(*arguments):
    """Run the command in this process; the result has exit_code, stdout and stderr."""
    from click.testing import CliRunner

    from limeade_app.cli import commands

    return CliRunner().invoke(commands(), [str(argument) for argument in arguments], catch_exceptions=False)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self, store, *options, command=("app",), env=None, port=None):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = subprocess.Popen(
            [
                sys.executable,
                "-m",
                "limeade_app",
                *command,
                "--store",
                str(store),
                "--port",
                str(self.port),
                *options,
            ],
            env=os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"} | (env or {}),
        )
        for _ in range(900):
            try:
                urlopen(f"{self.url}/_stcore/health", timeout=5).close()
                return
            except OSError:
                assert self.process.poll() is None, "the server ended"
                time.sleep(0.1)
        self.stop()
        raise TimeoutError("the server did not start")

    def stop(self):
        self.process.kill()
        self.process.wait()
