from datamind.cli.main import main

main()
