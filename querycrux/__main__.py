from querycrux.cli.main import main

main()
