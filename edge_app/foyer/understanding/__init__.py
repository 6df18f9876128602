"""From words to a meaning: the classifier, the slots and the decision to answer."""
