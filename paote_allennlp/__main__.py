"""`python -m paote_allennlp` is the `paote` command."""

from paote_allennlp.cli.main import main

if __name__ == "__main__":
    main()
