from teddy_cli.main import main

main()
