from greffier_server.cli import main

main()
