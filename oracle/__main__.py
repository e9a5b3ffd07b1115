from oracle.cli.launch import launch

launch()
