import random
import shutil
import subprocess

import numpy as np
import pytest

from foyer.core.venue import Entry
from foyer.understanding.lexicon import Lexicon
from foyer_tools.evaluation.baselines.ib1 import Features, Memory
from support.english import ENGLISH, plain

needs_timbl = pytest.mark.skipif(not shutil.which("timbl"), reason="needs Debian's timbl package")

FEATURES = Features(
    Lexicon(
        [Entry("place", "Main Hall", ("the big room",)), Entry("place", "Café"), Entry("day", "Bank Holiday")], ENGLISH
    )
)


def features(text):
    return FEATURES(plain(text))


def remember(examples):
    memory = Memory()
    for vector, label in examples:
        memory.learn(vector, label)
    return memory


def run_timbl(folder, examples, vectors):
    """Returns its labels for the vectors, and its gain ratios."""
    (folder / "train").write_text("".join(f"{' '.join(vector)} {label}\n" for vector, label in examples))
    (folder / "test").write_text("".join(f"{' '.join(vector)} ?\n" for vector in vectors))
    command = ["timbl", "-F", "Columns", "-f", "train", "-t", "test", "-o", "out", "-W", "weights"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    gain_ratios = (folder / "weights").read_text().split("# gr\n")[1].split("#\n")[0]
    weights = [float(line.split()[1]) for line in gain_ratios.splitlines() if not line.startswith("#")]
    return [line.split()[-1] for line in (folder / "out").read_text().splitlines()], weights


def assert_agrees_with_timbl(folder, examples, vectors):
    labels, weights = run_timbl(folder, examples, vectors)
    memory = remember(examples)
    np.testing.assert_allclose(memory.weights, weights, atol=1e-9)
    assert [memory.classify(vector) for vector in vectors] == labels


def test_a_name_of_several_words_is_one_item_and_sets_its_kinds_bit():
    assert features("Where's the Main Hall?") == ("where's", "the", "main_hall", "=", "=", "=", "=", "0", "1", "3")


def test_tags_and_length_count_past_the_seventh_item():
    vector = features("I was just wondering if you know whether the café opens on a bank holiday")
    assert vector == ("i", "was", "just", "wondering", "if", "you", "know", "1", "1", "14")


def test_a_new_example_counts_at_once():
    memory = remember([(features("where is the café"), "where"), (features("when do you open"), "hours")])
    assert memory.classify(features("where is the lost property")) == "where"
    memory.learn(features("where is my lost property"), "lost")
    assert memory.classify(features("where is my lost property")) == "lost"


def test_an_empty_memory_says_so():
    with pytest.raises(ValueError, match="no examples"):
        Memory().classify(features("hello"))


@needs_timbl
def test_agrees_with_timbl_on_questions(tmp_path):
    chance = random.Random(0)
    openings = ["", "please", "excuse me", "can you tell me", "do you know"]
    places = ["the café", "main hall", "the big room", "the lift", "it"]
    endings = ["", "today", "on a bank holiday", "from here"]
    phrasings = {
        "where": ["where is {}", "how do I get to {}", "which way is {}"],
        "hours": ["when is {} open", "is {} open", "what time does {} close"],
        "hire": ["can I hire {}", "how much is {}", "is {} free"],
    }

    def ask():
        label = chance.choice(list(phrasings))
        middle = chance.choice(phrasings[label]).format(chance.choice(places))
        return features(f"{chance.choice(openings)} {middle} {chance.choice(endings)}"), label

    assert_agrees_with_timbl(tmp_path, [ask() for _ in range(80)], [ask()[0] for _ in range(400)])


@needs_timbl
@pytest.mark.parametrize("seed", range(40))
def test_agrees_with_timbl_where_ties_are_common(tmp_path, seed):
    chance = random.Random(seed)
    width = chance.randint(2, 5)
    examples = [(chance.choices("abc", k=width), chance.choice("wxyz")) for _ in range(chance.randint(5, 80))]
    assert_agrees_with_timbl(tmp_path, examples, [chance.choices("abcd", k=width) for _ in range(100)])
