from keyphrase_toolkit.cli import main

main()
