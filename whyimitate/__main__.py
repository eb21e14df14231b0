from whyimitate.cli import main

main()
