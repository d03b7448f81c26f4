from gazenote.cli import main

main()
