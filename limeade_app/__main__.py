from limeade_app.cli import main

main()
