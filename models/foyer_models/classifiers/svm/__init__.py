"""Trains Takemaru-kun's bag-of-words SVM (Torres et al., equations 2 to 9)."""

from foyer_models.classifiers.svm.training import train_svm

__all__ = ["train_svm"]
