"""Which phrases a researcher would call topics. Besides the word lists, it is all read off the corpus."""

import numpy as np
import pandas as pd

from limeade_core.text.words import CONTENT, GENERIC, STOP, VAGUE, Stream, phrase

REPEATS = 0.45  # the least further mentions of a one-word topic in a paper that has it, on average
PAIR_REPEATS = 0.3  # the same for a pair that is in no title, or ends in a word like "models" or "datasets"
FEWEST = 4  # papers that hold a topic; fewer will do in a small collection
TITLE_IN = 2_500  # papers; among so many a topic is in one title, and among more in two
ABSTRACT = 220  # words and marks; shorter texts have less room to repeat
_ARTICLES, _PREPOSITIONS = (
    np.array([phrase(word).code for word in words.split()], np.uint64)
    for words in ("a an the", "for in of on")
)
_TO, _FULL_STOP = phrase("to").code, Stream.of([""]).code[0]


def read_as_topics(
    stream: Stream, length: int, starts: np.ndarray, number: np.ndarray, papers: int
) -> np.ndarray:
    """A verdict for each phrase, from where they occur: phrase `number[i]` starts at `starts[i]`.

    The stream holds the papers' titles and then their abstracts.
    """
    count, last = np.bincount(number), starts + length - 1

    def share(happens: np.ndarray, prior: float = 0, weight: float = 0) -> np.ndarray:
        return (np.bincount(number, happens) + prior * weight) / (count + weight)

    holders = np.bincount(
        pd.unique(number.astype(np.int64) * papers + stream.text[starts] % papers) // papers
    )

    def is_repeated(repeats: float) -> np.ndarray:
        return count + 0.3 > holders * (1 + repeats * min(len(stream.code) / papers / ABSTRACT, 1))

    # Authors put topics in titles, and repeat them; "speed" and "access" they say once in passing.
    in_title = stream.text[starts] < papers
    usual = max(in_title.sum(), 1) / max(len(in_title), 1)
    titled = share(in_title, usual, 1 / usual) / usual
    in_titles = np.bincount(number, in_title) >= min(papers // TITLE_IN, 2)
    kinds = np.array([share(stream.kind[starts]), share(stream.kind[last])])
    if length == 1:
        is_subject = (kinds[0] == CONTENT) & in_titles & is_repeated(REPEATS)
    else:
        is_specific = (kinds.max(axis=0) == CONTENT) & (kinds.min(axis=0) >= VAGUE)
        is_title, recurs = (kinds.max(axis=0) >= VAGUE) & (share(in_title) > 0), is_repeated(PAIR_REPEATS)
        is_subject = (is_specific & recurs) | (is_title & (recurs | (in_titles & (kinds[1] > GENERIC))))

    # A topic is a whole noun phrase: not a verb before its object, nor the tail of a longer term.
    ends = share((stream.kind[last + 1] <= STOP) & ~stream.hyphenated[last], 0.5, 1) > 0.3
    # "music" and "mental health" mostly stand before another noun. Unlike adjectives, they also end sentences.
    ends |= (share(stream.code[last + 1] == _FULL_STOP) > 0.02) & (titled > 1) & is_repeated(1 / length)
    begins = share(~stream.hyphenated[starts - 1], 1, 1) > 0.5
    is_noun = share(np.isin(stream.code[last + 1], _ARTICLES), 0, 4) < 0.1
    if length > 1:
        # "to answer questions" is a verb. "approaches to red teaming" is not, since it also follows "for".
        before = np.where(stream.hyphenated[starts - 1], _FULL_STOP, stream.code[starts - 1])
        is_noun &= share(before == _TO, 0, 4) < 0.15 + share(np.isin(before, _PREPOSITIONS))
    led = stream.kind[starts - 1] >= GENERIC
    leads = pd.DataFrame({"number": number[led], "word": stream.code[starts[led] - 1]}).value_counts()
    same_lead = leads.groupby("number").max().reindex(range(len(count)), fill_value=0).to_numpy()
    is_whole = ends & begins & is_noun & (same_lead < 0.6 * count + 1.5)
    # What one or two papers say is mostly the name of their own system.
    return is_whole & is_subject & (titled > 0.4) & (holders >= min(FEWEST, papers / 300))
