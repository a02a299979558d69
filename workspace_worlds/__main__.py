from workspace_worlds.cli import main

main(prog_name="worlds")
