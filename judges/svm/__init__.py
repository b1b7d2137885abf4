"""Zhang et al.'s judge, an SVM on embeddings, for conversations."""
