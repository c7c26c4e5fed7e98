from lmbyhand.cli import main

main()
