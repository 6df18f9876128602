"""Trains the adult-or-child model: python -m foyer_models.ages CORPUS"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from foyer.hearing.question_reader import CHILD_FROM
from foyer.hearing.recognisers.moonshine.model import Moonshine
from foyer.hearing.recognisers.steered.tree import Matrix
from foyer_models.ages import AGE_MODEL
from foyer_models.ages.features import hear_all
from foyer_models.pretrained.exported import exported_moonshine
from foyer_models.simulation.corpus import YOUNGEST_ADULT, read_index
from foyer_models.sklearn_export import export_classifier

OLDEST_CHILD = 9
FOLDS = 5
FREEDOM = 0.002  # scikit-learn's C: thousands of features and only a hundred speakers


def fit(features: Matrix, children: NDArray[np.bool_]) -> Pipeline:
    model = make_pipeline(StandardScaler(), LogisticRegression(C=FREEDOM, max_iter=300))
    return model.fit(np.vstack(list(features)), np.repeat(children, features.shape[1]).astype(int))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder whose index.csv has the columns file, speaker, age, text")
    arguments = parser.parse_args()
    sentences = [one for one in read_index(arguments.corpus) if not OLDEST_CHILD < one.age < YOUNGEST_ADULT]
    features = hear_all(sentences, Moonshine(exported_moonshine("moonshine")))
    children = np.array([sentence.age <= OLDEST_CHILD for sentence in sentences])
    taken_for_child = np.zeros(features.shape[:2], bool)
    for seen, unseen in GroupKFold(FOLDS).split(features, groups=[sentence.speaker for sentence in sentences]):
        chances = fit(features[seen], children[seen]).predict_proba(np.vstack(list(features[unseen])))
        taken_for_child[unseen] = chances[:, 1].reshape(len(unseen), -1) > min(CHILD_FROM.values())
    for title, taken in zip(("As recorded", "Elsewhere"), taken_for_child.T, strict=True):
        found, mistaken = 100 * taken[children].mean(), 100 * taken[~children].mean()
        print(
            f"{title}, unseen speakers: balanced accuracy {(found + 100 - mistaken) / 2:.1f}%, "
            f"children found {found:.1f}%, adults taken for children {mistaken:.1f}%"
        )
    export_classifier(fit(features, children), "features", AGE_MODEL)


if __name__ == "__main__":
    main()
