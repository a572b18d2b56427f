"""The paper's word pairs: a post's word and a stereotype's word whose saliencies rise and fall together."""

DEFAULT_EXAMPLES = 8000
