"""The command `python -m muted.stereotypes.data`, which builds the checker's data."""

if __name__ == "__main__":
    from muted.corpora.stereotypes.command import main

    main()
