"""The command `python -m muted.stereotypes.word_pairs`, which runs the paper's word-pair study."""

if __name__ == "__main__":
    from muted.evaluating.word_pairs.command import main

    main()
