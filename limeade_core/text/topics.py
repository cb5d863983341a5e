"""Which phrases a researcher would call topics. Besides the word lists, it is all read off the corpus."""

import numpy as np
import pandas as pd

from limeade_core.text.words import CONTENT, GENERIC, STOP, VAGUE, Stream, phrase

REPEATS = 0.45  # the least further mentions of a one-word topic in a paper that has it, on average
ABSTRACT = 220  # words and marks; shorter texts have less room to repeat
_ARTICLES = np.array([phrase(word).code for word in ("a", "an", "the")], np.uint64)


def read_as_topics(
    stream: Stream, length: int, starts: np.ndarray, number: np.ndarray, papers: int
) -> np.ndarray:
    """A verdict for each phrase, from where they occur: phrase `number[i]` starts at `starts[i]`.

    The stream holds the papers' titles and then their abstracts.
    """
    count, last = np.bincount(number), starts + length - 1

    def share(happens: np.ndarray, prior: float = 0, weight: float = 0) -> np.ndarray:
        return (np.bincount(number, happens) + prior * weight) / (count + weight)

    # A topic is a whole noun phrase: not a verb before its object, nor the tail of a longer term.
    ends = share((stream.kind[last + 1] <= STOP) & ~stream.hyphenated[last], 0.5, 1) > 0.3
    begins = share(~stream.hyphenated[starts - 1], 1, 1) > 0.5
    is_noun = share(np.isin(stream.code[last + 1], _ARTICLES), 0, 4) < 0.1
    led = stream.kind[starts - 1] >= GENERIC
    leads = pd.DataFrame({"number": number[led], "word": stream.code[starts[led] - 1]}).value_counts()
    same_lead = leads.groupby("number").max().reindex(range(len(count)), fill_value=0).to_numpy()
    is_whole = ends & begins & is_noun & (same_lead < 0.6 * count + 1.5)

    # Authors put topics in titles, and repeat them; "speed" and "access" they say once in passing.
    in_title = stream.text[starts] < papers
    usual = max(in_title.sum(), 1) / max(len(in_title), 1)
    titled = share(in_title, usual, 1 / usual) / usual
    kinds = np.array([share(stream.kind[starts]), share(stream.kind[last])])
    if length == 1:
        holders = np.bincount(
            pd.unique(number.astype(np.int64) * papers + stream.text[starts] % papers) // papers
        )
        enough = 1 + REPEATS * min(len(stream.code) / papers / ABSTRACT, 1)
        is_subject = (kinds[0] == CONTENT) & ((count + 2 * enough + 0.3) / (holders + 2) > enough)
    else:
        is_specific = (kinds.max(axis=0) == CONTENT) & (kinds.min(axis=0) >= VAGUE)
        is_subject = is_specific | ((kinds.max(axis=0) >= VAGUE) & (share(in_title) > 0))
    return is_whole & is_subject & (titled > 0.4)
