from querycrux.cli import main

main()
