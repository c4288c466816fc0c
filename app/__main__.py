from sequela.commands.main import main

main()
